package dev.platen.renderer.source;

import com.google.common.collect.ImmutableSortedMap;
import dev.platen.renderer.config.App;
import dev.platen.renderer.tool.Tool;
import dev.platen.renderer.tool.Toolbox;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What a source can know beside its files. It remembers what was asked for, and the revision covers just that. */
public final class Context {

    /** Go's {@code os.Expand}, where a digit or one of a few signs is a name by itself. */
    private static final Pattern VARIABLE = Pattern.compile("\\$(?:\\{([^}]*)}|([*#$@!?0-9-]|[A-Za-z0-9_]+))");

    private final App app;
    private final Map<String, String> variables;
    private final Toolbox toolbox;
    private final SortedMap<String, String> variablesRead = new TreeMap<>();
    private final SortedMap<String, String> toolsUsed = new TreeMap<>();

    public Context(App app, Map<String, String> variables, Toolbox toolbox) {
        this.app = app;
        this.variables = variables;
        this.toolbox = toolbox;
    }

    public String appName() {
        return app.name();
    }

    public String namespace() {
        return app.namespace();
    }

    public Optional<String> kubeVersion() {
        variablesRead.put("KUBE_VERSION", app.environment().kubeVersion().orElse(""));
        return app.environment().kubeVersion();
    }

    public List<String> apiVersions() {
        variablesRead.put(
                "KUBE_API_VERSIONS", String.join(",", app.environment().apiVersions()));
        return app.environment().apiVersions();
    }

    /** Substitutes build variables as Argo CD does: an unknown name gives nothing, and {@code $$} a dollar sign. */
    public String expand(String text) {
        return VARIABLE.matcher(text).replaceAll(match -> {
            String name = Objects.requireNonNullElse(match.group(1), match.group(2));
            if (variables.containsKey(name)) {
                variablesRead.put(name, variables.get(name));
            }
            return Matcher.quoteReplacement(name.equals("$") ? name : variables.getOrDefault(name, ""));
        });
    }

    public Tool tool(String name) {
        return use(toolbox.tool(name));
    }

    public Tool tool(String name, String version) {
        return use(toolbox.tool(name, version));
    }

    public SortedMap<String, String> variablesRead() {
        return ImmutableSortedMap.copyOf(variablesRead);
    }

    public SortedMap<String, String> toolsUsed() {
        return ImmutableSortedMap.copyOf(toolsUsed);
    }

    private Tool use(Tool tool) {
        toolsUsed.put(tool.name(), tool.version());
        return tool;
    }
}
