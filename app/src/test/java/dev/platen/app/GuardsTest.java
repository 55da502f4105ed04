package dev.platen.app;

import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;

import dev.platen.core.record.AppId;
import dev.platen.core.record.AppOutcome;
import dev.platen.core.record.Event;
import dev.platen.core.record.Run;
import dev.platen.core.record.Scope;
import dev.platen.core.testing.TestRepo;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** What stops a run from publishing: holds and pauses. */
class GuardsTest {

    private static final String VOLUME = "{apiVersion: v1, kind: PersistentVolumeClaim, metadata: {name: data}}";

    Rig rig;
    TestRepo source;

    @BeforeEach
    void publish(@TempDir Path temp) {
        rig = new Rig(temp);
        source = rig.source.write("db/volume.yaml", VOLUME);
        configure("", "db", "shop");
        rig.push();
    }

    private void configure(String environment, String... apps) {
        source.write(
                "platen.yaml",
                Stream.of(apps)
                        .map(app -> "{name: %s, source: {path: %s}}".formatted(app, app))
                        .collect(joining(
                                ", ",
                                "version: 1\nenvironments: {prod: {branch: prod%s}}\napps: [".formatted(environment),
                                "]")));
        Stream.of(apps)
                .filter(app -> !Files.exists(source.root().resolve(app + "/map.yaml")))
                .forEach(app -> set(app, "1"));
    }

    private void set(String app, String value) {
        source.write(app + "/map.yaml", TestRepo.configMap(app, value));
    }

    private static List<AppOutcome.Held> holds(Run run) {
        return run.apps()
                .filter(AppOutcome.Held.class::isInstance)
                .map(AppOutcome.Held.class::cast)
                .toList();
    }

    private List<String> approve(AppOutcome.Held hold) {
        return Rig.outcomes(rig.after(new Event.Approve(hold.id(), Optional.empty())));
    }

    @Test
    void holdsADeletionUntilThatVeryChangeIsApproved() {
        source.delete("db/volume.yaml");
        set("shop", "2");
        Run run = rig.push();
        AppOutcome.Held first = holds(run).get(0);
        assertThat(Rig.outcomes(run)).containsExactly("Held prod/db", "Published prod/shop");
        assertThat(first.reason()).isEqualTo("it deletes PersistentVolumeClaim data");
        assertThat(rig.target.files("prod")).contains("db/persistentvolumeclaim-data.yaml");

        rig.restart();
        assertThat(holds(rig.push())).containsExactly(first);
        set("db", "2");
        AppOutcome.Held later = holds(rig.push()).get(0);
        assertThat(approve(first)).containsExactly("Held prod/db");
        assertThat(approve(later)).containsExactly("Published prod/db");

        source.write("db/volume.yaml", VOLUME);
        rig.push();
        source.delete("db/volume.yaml");
        assertThat(Rig.outcomes(rig.push())).containsExactly("Held prod/db");
    }

    @Test
    void holdsAnEmptiedAppAndARemovedOneWithAVolumeButNotAnOrdinaryRemoval() {
        source.write("shop/map.yaml", "");
        assertThat(holds(rig.push()))
                .extracting(AppOutcome.Held::reason)
                .containsExactly("it deletes all of the app's resources");

        configure("");
        assertThat(Rig.outcomes(rig.push())).containsExactly("Held prod/db", "Removed prod/shop");
    }

    @Test
    void aMoveIsNoDeletionProvidedThatItsNewAppPublishes() {
        source.delete("db/volume.yaml")
                .write("shop/volume.yaml", VOLUME)
                .write("shop/bad.yaml", "apiVersion: v1\nkind: Pod");
        assertThat(Rig.outcomes(rig.push())).containsExactly("Held prod/db", "Failed prod/shop");

        source.delete("shop/bad.yaml");
        assertThat(Rig.outcomes(rig.push())).containsExactly("Published prod/db", "Published prod/shop");
    }

    @ParameterizedTest
    @CsvSource({"'', '', Held", "a, b, Held", "a, a, Published"})
    void aNamesakeCountsOnlyInTheSameNamespace(String one, String other, String outcome) {
        source.write("shop/volume.yaml", VOLUME).write("platen.yaml", """
                version: 1
                environments: {qa: {branch: qa}}
                apps: [{name: db, namespace: '%s', source: {path: db}}, {name: shop, namespace: '%s', source: {path: shop}}]
                """.formatted(one, other));
        rig.push();
        source.delete("db/volume.yaml");
        assertThat(Rig.outcomes(rig.push())).containsExactly(outcome + " qa/db");
    }

    @Test
    void anApprovalEndsWithItsHoldAndCoversNoLaterEdit() {
        source.delete("db/volume.yaml");
        AppOutcome.Held hold = holds(rig.push()).get(0);
        source.write("db/volume.yaml", VOLUME).commit();
        assertThat(approve(hold)).isEmpty();
        source.delete("db/volume.yaml");
        assertThat(holds(rig.push())).containsExactly(hold);

        rig.target.push("prod", clone -> clone.write("db/late.yaml", VOLUME.replace("name: data", "name: late")));
        assertThat(approve(hold)).containsExactly("Held prod/db");
    }

    @Test
    void aRenameDoesNotEscapeAPauseAndAMistypedPauseIsReported() {
        rig.after(new Event.Pause(Scope.of(new AppId("prod", "shop")), Optional.empty()));
        source.write("platen.yaml", source.read("main", "platen.yaml").replace("name: shop", "name: store"));

        assertThat(Rig.outcomes(rig.push())).containsExactly("Paused prod/shop", "Paused prod/store");
        assertThat(rig.poll().warnings()).containsExactly("the pause of prod/shop matches no app");
    }

    @Test
    void aMoveIntoAHeldAppIsHeldToo() {
        source.write("shop/namespace.yaml", "{apiVersion: v1, kind: Namespace, metadata: {name: shop}}");
        rig.push();
        source.delete("db/volume.yaml").write("shop/volume.yaml", VOLUME).delete("shop/namespace.yaml");

        List<AppOutcome.Held> holds = holds(rig.push());
        assertThat(holds)
                .extracting(AppOutcome.Held::reason)
                .containsExactly("it deletes PersistentVolumeClaim data", "it deletes Namespace shop");
        assertThat(approve(holds.get(1))).containsExactly("Published prod/db", "Published prod/shop");
    }

    @ParameterizedTest
    @CsvSource({"10, 3, false", "10, 4, true", "20, 4, false", "19, 4, true"})
    void holdsManyRemovalsUnderOneId(int apps, int removed, boolean held) {
        IntFunction<String[]> names = count -> Stream.concat(
                        Stream.of("db", "shop"), IntStream.range(2, count).mapToObj(i -> "app" + i))
                .toArray(String[]::new);
        configure("", names.apply(apps));
        rig.push();
        configure("", names.apply(apps - removed));

        Run run = rig.push();
        assertThat(holds(run).stream().map(AppOutcome.Held::id).distinct()).hasSize(held ? 1 : 0);
        assertThat(held ? approve(holds(run).get(0)) : Rig.outcomes(run))
                .hasSize(removed)
                .allMatch(outcome -> outcome.startsWith("Removed"));
    }

    @Test
    void holdsAChangeThatWouldRotateARandomPassword() {
        source.chart("chart")
                .write(
                        "chart/templates/secret.yaml",
                        "{apiVersion: v1, kind: Secret, metadata: {name: login}, stringData: {user: u, password: '{{ randAlpha 20 }}'}}");
        source.write(
                "platen.yaml",
                "version: 1\nenvironments: {qa: {branch: qa}}\napps: [{name: app, secrets: allow, source: {path: chart}}]");
        assertThat(Rig.outcomes(rig.push())).containsExactly("Published qa/app");
        source.write("chart/values.yaml", "value: 2");

        AppOutcome.Held hold = holds(rig.push()).get(0);
        assertThat(hold.reason()).isEqualTo("it replaces the random value of Secret login (password)");
        assertThat(approve(hold)).containsExactly("Published qa/app");

        source.write("platen.yaml", source.read("main", "platen.yaml").replace("name: app", "name: renamed"));
        source.write(
                "chart/templates/secret.yaml",
                "{apiVersion: v1, kind: Secret, metadata: {name: login}, data: {password: Zml4ZWQ=}}");
        assertThat(Rig.outcomes(rig.push())).containsExactly("Withheld qa/app", "Held qa/renamed");
    }

    @Test
    void aHoldWithholdsAnAtomicEnvironment() {
        configure(", atomic: true", "db", "shop");
        source.delete("db/volume.yaml");
        set("shop", "2");
        assertThat(Rig.outcomes(rig.push())).containsExactly("Held prod/db", "Withheld prod/shop");
    }

    @Test
    void aPauseStandsUntilItIsResumedAndOutlivesARestart() {
        String before = source.head("main");
        var prod = new Scope(Optional.of("prod"), Optional.empty());
        var shop = Scope.of(new AppId("prod", "shop"));
        rig.after(new Event.Pause(prod, Optional.of("An incident")));
        rig.after(new Event.Resume(shop, Optional.empty()));
        rig.restartWithLedger();
        set("shop", "2");
        set("db", "2");

        assertThat(Rig.outcomes(rig.push())).containsExactly("Paused prod/db", "Paused prod/shop");
        assertThat(rig.target.drySha("prod")).isEqualTo(before);

        rig.after(new Event.Pause(shop, Optional.empty()));
        assertThat(Rig.outcomes(rig.after(new Event.Resume(prod, Optional.empty()))))
                .containsExactly("Published prod/db", "Published prod/shop");
    }

    @Test
    void aPausedAppIsNotRemovedAndTheOthersPublish() {
        rig.after(new Event.Pause(new Scope(Optional.empty(), Optional.of("shop")), Optional.empty()));
        configure("", "db");
        set("db", "2");
        assertThat(Rig.outcomes(rig.push())).containsExactly("Paused prod/shop", "Published prod/db");
    }

    @Test
    void reportsAHandEditUntilARefreshRepairsIt() {
        rig.target.push("prod", clone -> clone.write("shop/extra.yaml", "by hand"));
        assertThat(rig.poll().warnings()).singleElement().asString().startsWith("drift: prod/shop");

        assertThat(rig.after(new Event.Refresh(new Scope(Optional.empty(), Optional.empty()), Optional.empty()))
                        .warnings())
                .isEmpty();
        assertThat(rig.target.files("prod")).doesNotContain("shop/extra.yaml");
    }

    @Test
    void aFileTooLargeToReadIsDriftAndStopsNoOtherApp() {
        rig.target.push("prod", clone -> clone.write("shop/dump.yaml", "#".repeat(101 << 20)));
        set("db", "2");
        var run = rig.push();
        assertThat(run.warnings()).singleElement().asString().startsWith("drift: prod/shop");
        assertThat(Rig.outcomes(run)).containsExactly("Published prod/db");
    }
}
