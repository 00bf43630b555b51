import subprocess

from harness import ROOT, ProgramTest


class Modules(ProgramTest):
    def test_an_include_of_an_unnamed_module_fails_the_check(self):
        self.write(
            "CMakeLists.txt", "reconcile_module(a plain)\nreconcile_module(b plain)\nreconcile_module(c plain USES b)"
        )
        for line, status in [('"reconcile/b/x.h"', 0), ('"reconcile/a/x.h"', 1), ('"../a/x.h"', 1)]:
            self.write("src/c/x.cpp", f"#include {line}\n")
            result = subprocess.run([ROOT / "scripts/check", "modules", self.folder], capture_output=True, text=True)
            self.assertEqual((result.returncode, "src/c/x.cpp:1" in result.stderr), (status, status == 1))
