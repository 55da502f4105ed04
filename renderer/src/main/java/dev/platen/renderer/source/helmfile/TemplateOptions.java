package dev.platen.renderer.source.helmfile;

import com.google.common.base.CharMatcher;
import com.google.common.base.Splitter;
import dev.platen.core.record.Fault;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The words after {@code helmfile template}. */
final class TemplateOptions {

    private static final Pattern VERSION = Pattern.compile("([0-9]+)\\.([0-9]+)(\\.[0-9]+)?");

    /** Helm's flags for which helmfile has one of its own. */
    private static final Map<String, String> TWINS = Map.of(
            "--set",
            "--set",
            "--set-string",
            "--set",
            "--values",
            "--values",
            "-f",
            "--values",
            "--show-only",
            "--show-only");

    private TemplateOptions() {}

    /** {@code helmVersion} is what {@code helm version --short} printed. */
    static List<String> of(Variables variables, String helmVersion) {
        List<String> forHelm = capabilities(variables, helmVersion);
        List<String> forHelmfile = new ArrayList<>();
        List<String> helmWords = new ArrayList<>(variables.words(Variables.HELM_OPTIONS));
        // Helmfile keeps only the last --args, which would drop the capabilities.
        for (Iterator<String> words =
                        variables.words(Variables.TEMPLATE_OPTIONS).iterator();
                words.hasNext(); ) {
            String word = words.next();
            if (word.startsWith("--args=") || (word.equals("--args") && words.hasNext())) {
                helmWords.addAll(
                        Words.split(word.equals("--args") ? words.next() : word.substring("--args=".length())));
            } else {
                forHelmfile.add(word);
            }
        }
        List<String> moved = moveSpacedValues(helmWords, forHelm);
        return Stream.of(List.of("--args", String.join(" ", forHelm)), moved, forHelmfile)
                .flatMap(List::stream)
                .toList();
    }

    /** Major and minor. */
    static List<Integer> helmRelease(String helmVersion) {
        Matcher version = VERSION.matcher(helmVersion);
        if (!version.find() || Integer.parseInt(version.group(1)) < 3) {
            throw Fault.user("'helm version --short' printed '%s', which is no Helm 3 or later", helmVersion.strip());
        }
        return List.of(Integer.valueOf(version.group(1)), Integer.valueOf(version.group(2)));
    }

    private static List<String> capabilities(Variables variables, String helmVersion) {
        List<Integer> helm = helmRelease(helmVersion);
        List<String> flags = new ArrayList<>();
        variables
                .text("KUBE_VERSION")
                .filter(any -> helm.get(0) > 3 || helm.get(1) >= 6)
                .ifPresent(text -> {
                    Matcher version = VERSION.matcher(text);
                    if (!version.find()) {
                        throw Fault.user("KUBE_VERSION '%s' is not a version such as 1.33.0", text);
                    }
                    flags.add("--kube-version=" + version.group());
                });
        Splitter.on(',')
                .trimResults()
                .omitEmptyStrings()
                .split(variables.raw("KUBE_API_VERSIONS").orElse(""))
                .forEach(version -> flags.add("--api-versions=" + version));
        return flags;
    }

    /** Helmfile splits --args at every space, so a value with one has to go by a flag of helmfile's. */
    private static List<String> moveSpacedValues(List<String> words, List<String> forHelm) {
        List<String> moved = new ArrayList<>();
        for (String word : words) {
            if (CharMatcher.whitespace().matchesNoneOf(word)) {
                forHelm.add(word);
                continue;
            }
            boolean joined = word.startsWith("-") && word.contains("=");
            String flag = joined
                    ? word.substring(0, word.indexOf('='))
                    : forHelm.isEmpty() ? "" : forHelm.remove(forHelm.size() - 1);
            if (!TWINS.containsKey(flag)) {
                throw Fault.user(
                        "%s: helmfile cannot pass a value with a space to '%s'; use --set or --values",
                        Variables.HELM_OPTIONS, flag);
            }
            Collections.addAll(moved, TWINS.get(flag), joined ? word.substring(flag.length() + 1) : word);
        }
        return moved;
    }
}
