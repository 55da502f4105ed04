package dev.platen.renderer.migrate;

import com.google.common.collect.HashMultiset;
import com.google.common.collect.Lists;
import com.google.common.collect.Multiset;
import com.google.common.collect.Sets;
import dev.platen.core.git.GitTree;
import dev.platen.core.record.AppId;
import dev.platen.renderer.kustomize.Build;
import dev.platen.renderer.source.helmfile.HelmfileSource;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Guesses the apps of a repo that declares none: the charts, overlays, helmfiles and folders that nothing else uses. */
record Layout(Survey survey) {

    private static final List<String> CHART = List.of("Chart.yaml");

    /** @param unconverted hears of each folder that could be an app, were it not used */
    List<Candidate> candidates(Consumer<String> unconverted) {
        SortedSet<String> folders =
                survey.files.keySet().stream().map(GitTree::parent).collect(Collectors.toCollection(TreeSet::new));
        Set<String> tooled = Sets.filter(
                folders,
                folder -> survey.has(folder, CHART)
                        || survey.has(folder, Build.FILE_NAMES)
                        || survey.has(folder, HelmfileSource.FILE_NAMES));
        List<String> owners = List.copyOf(tooled);
        List<String> wholeOwners = owners.stream()
                .filter(folder -> !survey.has(folder, Build.FILE_NAMES))
                .toList();
        Map<String, String> users = new HashMap<>();
        owners.forEach(owner -> survey.usedBy(owner).forEach(path -> users.putIfAbsent(path, owner)));
        List<String> standalone = owners.stream()
                .filter(folder -> !isPart(folder))
                .filter(folder ->
                        wholeOwners.stream().noneMatch(owner -> !owner.equals(folder) && Survey.isIn(folder, owner)))
                .toList();
        standalone.stream()
                .filter(folder -> users.containsKey(folder) && !folder.matches("(.*/)?bases?(/.*)?"))
                .forEach(folder -> unconverted.accept(
                        "%s: %s uses it; add it if it is also an app of its own".formatted(folder, users.get(folder))));
        Stream<String> plain = Stream.concat(
                        survey.objects.stream().map(Survey.Found::file),
                        survey.files.keySet().stream().filter(file -> file.endsWith(".jsonnet")))
                .filter(file -> !users.containsKey(file))
                .map(GitTree::parent)
                .filter(folder -> owners.stream().noneMatch(owner -> Survey.isIn(folder, owner)));
        List<String> apps = Stream.concat(standalone.stream().filter(folder -> !users.containsKey(folder)), plain)
                .distinct()
                .sorted()
                .toList();
        Multiset<AppId> ids = HashMultiset.create(Lists.transform(
                apps, folder -> candidate(folder, shortName(folder)).id()));
        return apps.stream()
                .map(folder -> candidate(
                        folder, ids.count(candidate(folder, shortName(folder)).id()) > 1 ? folder : shortName(folder)))
                .toList();
    }

    private static Candidate candidate(String folder, String name) {
        return new Candidate(
                folder.isEmpty() ? "." : folder,
                Candidate.Target.suggestedBy(folder).orElse(Candidate.Target.DEFAULT),
                name,
                Candidate.sourceAt(folder));
    }

    /** {@code shop/overlays/prod} is {@code shop}. */
    private static String shortName(String folder) {
        String named =
                Candidate.homeOf(folder).equals(Optional.of(folder)) ? GitTree.parent(GitTree.parent(folder)) : folder;
        return named.substring(named.lastIndexOf('/') + 1);
    }

    private boolean isPart(String folder) {
        return survey.yaml(GitTree.join(folder, CHART.get(0)))
                        .path("type")
                        .asText()
                        .equals("library")
                || survey.kustomization(folder)
                        .anyMatch(file -> file.path("kind").asText().equals("Component"));
    }
}
