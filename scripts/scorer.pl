#!/usr/bin/perl
# Stands in for the CoNLL reference scorer: scorer.pl METRIC KEY RESPONSE [NAME]
# Runs $RECONCILE, else the build beside this script, else reconcile on the PATH.
use strict;
use warnings;
use FindBin qw($RealBin);

my $built = "$RealBin/../build/release/reconcile";
my $program = $ENV{RECONCILE} || (-x $built ? $built : 'reconcile');
exec {$program} $program, 'score', '--', @ARGV
  or die "cannot run $program: $!\n  hint: build it with scripts/build, or set RECONCILE to its path\n";
