// Does what Protégé does, through the library that it uses. Reads one tab-separated command a line.
import java.io.*;
import java.nio.charset.StandardCharsets;
import java.util.*;
import java.util.stream.Collectors;
import org.semanticweb.owlapi.apibinding.OWLManager;
import org.semanticweb.owlapi.formats.*;
import org.semanticweb.owlapi.model.*;
import org.semanticweb.owlapi.profiles.OWL2DLProfile;
import org.semanticweb.owlapi.util.*;

public class Protege {
    static final OWLOntologyManager manager = OWLManager.createOWLOntologyManager();
    static final OWLDataFactory factory = manager.getOWLDataFactory();
    static final Map<String, String> PREFIXES = Map.of(
        "", "https://onsi.example/ontology#", "onsi", "https://onsi.example/vocabulary#",
        "rdfs", "http://www.w3.org/2000/01/rdf-schema#", "xsd", "http://www.w3.org/2001/XMLSchema#",
        "owl", "http://www.w3.org/2002/07/owl#");
    static OWLOntology ontology;

    public static void main(String[] arguments) throws Exception {
        BufferedReader input = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
        for (String line; (line = input.readLine()) != null; ) run(line.split("\t"));
    }

    static void run(String[] words) throws Exception {
        switch (words[0]) {
            case "open":
                manager.clearOntologies();
                ontology = manager.loadOntologyFromOntologyDocument(new File(words[1]));
                break;
            case "include":
                OWLOntology other = OWLManager.createOWLOntologyManager().loadOntologyFromOntologyDocument(new File(words[1]));
                other.axioms().forEach(ontology::add);
                other.annotations().forEach(note -> manager.applyChange(new AddOntologyAnnotation(ontology, note)));
                break;
            case "list":
                try (PrintWriter output = new PrintWriter(words[1], "UTF-8")) {
                    ontology.annotations().forEach(output::println);
                    ontology.axioms().forEach(output::println);
                }
                break;
            case "kinds-missing":
                AxiomType.AXIOM_TYPES.stream().filter(kind -> ontology.getAxiomCount(kind) == 0).forEach(System.out::println);
                break;
            case "profile":
                new OWL2DLProfile().checkOntology(ontology).getViolations().forEach(System.out::println);
                break;
            case "save":
                try (OutputStream output = new FileOutputStream(words[2])) {
                    manager.saveOntology(ontology, format(words[1]), output);
                }
                break;
            case "create":
                ontology.add(factory.getOWLDeclarationAxiom(named(words[1])));
                ontology.add(factory.getOWLSubClassOfAxiom(named(words[1]), named(words[2])));
                break;
            case "drag":
                ontology.remove(ontology.subClassAxiomsForSubClass(named(words[1])).collect(Collectors.toList()));
                ontology.add(factory.getOWLSubClassOfAxiom(named(words[1]), named(words[2])));
                break;
            case "delete":
                OWLEntityRemover remover = new OWLEntityRemover(Set.of(ontology));
                for (int at = 1; at < words.length; at++) named(words[at]).accept(remover);
                manager.applyChanges(remover.getChanges());
                break;
            case "change-iri":
                manager.applyChanges(new OWLEntityRenamer(manager, Set.of(ontology)).changeIRI(iri(words[1]), iri(words[2])));
                break;
            case "disjoint":
                ontology.add(factory.getOWLDisjointClassesAxiom(Arrays.stream(words).skip(1).map(Protege::named)));
                break;
            case "set":
                OWLAnnotationProperty property = factory.getOWLAnnotationProperty(iri(words[2]));
                ontology.remove(ontology.annotationAssertionAxioms(iri(words[1]))
                    .filter(axiom -> axiom.getProperty().equals(property)).collect(Collectors.toList()));
                OWLLiteral value = words[4].startsWith("@") ? factory.getOWLLiteral(words[3], words[4].substring(1))
                    : factory.getOWLLiteral(words[3], factory.getOWLDatatype(iri(words[4])));
                Set<OWLAnnotation> notes = words.length > 5 ? Set.of(factory.getRDFSComment(words[5])) : Set.of();
                ontology.add(factory.getOWLAnnotationAssertionAxiom(property, iri(words[1]), value, notes));
                break;
            default:
                throw new IllegalArgumentException(words[0]);
        }
    }

    static OWLDocumentFormat format(String name) {
        return Map.<String, OWLDocumentFormat>of(
            "rdfxml", new RDFXMLDocumentFormat(), "turtle", new TurtleDocumentFormat(),
            "owlxml", new OWLXMLDocumentFormat(), "functional", new FunctionalSyntaxDocumentFormat(),
            "manchester", new ManchesterSyntaxDocumentFormat()).get(name);
    }

    static IRI iri(String name) {
        String[] parts = name.split(":", 2);
        return IRI.create(PREFIXES.get(parts[0]) + parts[1]);
    }

    static OWLClass named(String name) {
        return factory.getOWLClass(iri(name));
    }
}
