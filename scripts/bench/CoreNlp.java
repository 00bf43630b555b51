import edu.stanford.nlp.coref.CorefCoreAnnotations;
import edu.stanford.nlp.coref.data.CorefChain;
import edu.stanford.nlp.ling.CoreAnnotations;
import edu.stanford.nlp.ling.CoreLabel;
import edu.stanford.nlp.pipeline.Annotation;
import edu.stanford.nlp.pipeline.StanfordCoreNLP;
import edu.stanford.nlp.util.CoreMap;
import javax.json.Json;
import javax.json.JsonArray;
import javax.json.JsonArrayBuilder;
import javax.json.JsonObject;
import javax.json.JsonString;
import java.io.StringReader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Properties;

/** Usage: CoreNlp ALGORITHM time WARM_UP.jsonl TEXTS.jsonl, or CoreNlp ALGORITHM resolve KEY.jsonlines... */
public class CoreNlp {
  static Properties settings(String algorithm) {
    Properties settings = new Properties();
    // Only the rules need constituents. Shift-reduce is the quickest parser that gives them.
    boolean isRules = algorithm.equals("deterministic");
    settings.put("annotators", "tokenize,pos,lemma,ner," + (isRules ? "parse,dcoref" : "depparse,coref"));
    settings.put("parse.model", "edu/stanford/nlp/models/srparser/englishSR.ser.gz");
    settings.put("ner.applyFineGrained", "false");
    settings.put("ner.useSUTime", "false");
    if (!isRules) {
      settings.put("coref.algorithm", algorithm);
      settings.put("coref.md.type", "dependency");
      settings.put("coref.useConstituencyParse", "false");
    }
    settings.put("dcoref.postprocessing", "true");
    return settings;
  }

  static List<JsonObject> records(String path) throws Exception {
    return Files.readAllLines(Path.of(path)).stream()
        .map(line -> Json.createReader(new StringReader(line)).readObject()).toList();
  }

  static double seconds(StanfordCoreNLP pipeline, String path) throws Exception {
    List<JsonObject> texts = records(path);
    long start = System.nanoTime();
    for (JsonObject record : texts) pipeline.annotate(new Annotation(record.getString("text")));
    return (System.nanoTime() - start) / 1e9;
  }

  static List<String> strings(JsonArray sentence) {
    return sentence.getValuesAs(JsonString.class).stream().map(word -> word.getString().replace(' ', '_')).toList();
  }

  static Annotation words(StanfordCoreNLP tokenizer, JsonObject record) {
    List<String> lines = new ArrayList<>();
    List<String> speakers = new ArrayList<>();
    for (var sentence : record.getJsonArray("sentences")) lines.add(String.join(" ", strings(sentence.asJsonArray())));
    for (var sentence : record.getJsonArray("speakers")) speakers.addAll(strings(sentence.asJsonArray()));
    Annotation document = new Annotation(String.join("\n", lines));
    tokenizer.annotate(document);
    List<CoreLabel> tokens = document.get(CoreAnnotations.TokensAnnotation.class);
    if (tokens.size() != speakers.size()) throw new IllegalStateException("the words were split again");
    for (int i = 0; i < tokens.size(); ++i) {
      if (speakers.get(i).equals("-")) continue;
      tokens.get(i).set(CoreAnnotations.SpeakerAnnotation.class, speakers.get(i));
      document.set(CoreAnnotations.UseMarkedDiscourseAnnotation.class, true);
    }
    return document;
  }

  static JsonArrayBuilder clusters(Annotation document) {
    List<CoreMap> sentences = document.get(CoreAnnotations.SentencesAnnotation.class);
    JsonArrayBuilder clusters = Json.createArrayBuilder();
    for (CorefChain chain : document.get(CorefCoreAnnotations.CorefChainAnnotation.class).values()) {
      if (chain.getMentionsInTextualOrder().size() < 2) continue;
      JsonArrayBuilder cluster = Json.createArrayBuilder();
      for (CorefChain.CorefMention mention : chain.getMentionsInTextualOrder()) {
        int first = sentences.get(mention.sentNum - 1).get(CoreAnnotations.TokenBeginAnnotation.class);
        cluster.add(Json.createArrayBuilder().add(first + mention.startIndex - 1).add(first + mention.endIndex - 2));
      }
      clusters.add(cluster);
    }
    return clusters;
  }

  public static void main(String[] arguments) throws Exception {
    Properties settings = settings(arguments[0]);
    if (arguments[1].equals("time")) {
      StanfordCoreNLP pipeline = new StanfordCoreNLP(settings);
      double warming = seconds(pipeline, arguments[2]);
      System.out.println(warming + " " + seconds(pipeline, arguments[3]));
      return;
    }
    Properties splitting = new Properties();
    splitting.put("annotators", "tokenize");
    splitting.put("tokenize.whitespace", "true");
    splitting.put("ssplit.eolonly", "true");
    StanfordCoreNLP tokenizer = new StanfordCoreNLP(splitting);
    settings.put("annotators", settings.getProperty("annotators").replace("tokenize,", ""));
    StanfordCoreNLP pipeline = new StanfordCoreNLP(settings, false);
    for (int i = 2; i < arguments.length; ++i) {
      for (JsonObject record : records(arguments[i])) {
        Annotation document = words(tokenizer, record);
        pipeline.annotate(document);
        System.out.println(Json.createObjectBuilder(record).add("clusters", clusters(document)).build());
      }
    }
  }
}
