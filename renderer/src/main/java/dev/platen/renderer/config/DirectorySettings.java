package dev.platen.renderer.config;

import java.util.List;
import java.util.Optional;

/** Argo CD's {@code source.directory}. */
public record DirectorySettings(
        boolean recurse,
        Optional<String> include,
        Optional<String> exclude,
        boolean disableExtensionFilter,
        Optional<Jsonnet> jsonnet) {

    public record Jsonnet(List<Variable> extVars, List<Variable> tlas, List<String> libs) {}

    public record Variable(String name, String value, boolean code) {}
}
