package dev.platen.renderer.remote;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;
import static java.util.stream.Collectors.toMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.common.base.Ascii;
import com.google.common.base.CharMatcher;
import dev.platen.core.record.Fault;
import dev.platen.core.record.Json;
import dev.platen.core.record.RenderOptions;
import java.net.URLEncoder;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** One chart's repository in an OCI registry. For one thread. */
final class Registry {

    private static final String MANIFEST = "application/vnd.oci.image.manifest.v1+json";
    private static final Set<String> CHART_LAYERS =
            Set.of("application/vnd.cncf.helm.chart.content.v1.tar+gzip", "application/tar+gzip");
    private static final Pattern NEXT_PAGE = Pattern.compile("<([^>]+)>\\s*;\\s*rel=\"?next");
    private static final Pattern PARAMETER = Pattern.compile("(\\w+)=\"([^\"]*)\"");
    private static final int MAX_PAGES = 200;

    private final Web web;
    private final Blobs blobs;
    private final String name;
    private final String base;
    private final Optional<String> login;
    private Optional<String> authorization = Optional.empty();

    Registry(Reference.Chart chart, Policy policy, Web web, Blobs blobs) {
        this.web = web;
        this.blobs = blobs;
        this.name = chart.url() + "/" + chart.name();
        String server = Policy.server(name);
        boolean plain = policy.credential(name)
                .flatMap(RenderOptions.Credential::plainHttp)
                .orElse(server.matches("(localhost|127\\.\\d+\\.\\d+\\.\\d+|\\[::1])(:\\d+)?"));
        this.base = (plain ? "http://" : "https://")
                + (server.equals("docker.io") ? "registry-1.docker.io" : server)
                + "/v2" + name.substring(name.indexOf('/', "oci://".length())) + "/";
        this.login = Web.basic(policy.access(name));
    }

    /** The chart whose manifest has this digest, if it is all in the store. */
    static Optional<byte[]> stored(Blobs blobs, String digest) {
        return blobs.get(digest).flatMap(Registry::layer).flatMap(blobs::get);
    }

    /** Returns if the registry answers, whatever it says. */
    void reach() {
        web.send("HEAD", base + "tags/list", "*/*", Optional.empty());
    }

    /** A tag cannot have a plus, so Helm writes an underscore. */
    String version(String wanted) {
        if (Versions.isExact(wanted) || wanted.startsWith("sha256:")) {
            return wanted;
        }
        List<String> tags = new ArrayList<>();
        Optional<String> page = Optional.of(base + "tags/list");
        for (int pages = 0; page.isPresent() && pages < MAX_PAGES; pages++) {
            String url = page.get();
            Web.Answer answer = Fault.at(
                    name + ", an OCI registry",
                    () -> get(url, "application/json").orFail());
            json(answer).path("tags").forEach(tag -> tags.add(tag.asText().replace('_', '+')));
            page = answer.header("link")
                    .map(NEXT_PAGE::matcher)
                    .filter(Matcher::find)
                    .map(next -> Web.resolve(base, next.group(1)));
        }
        return Versions.best(tags, wanted)
                .orElseThrow(() -> Fault.passing("%s has no version that fits '%s'", name, wanted));
    }

    /** Empty if the registry no longer has that tag or digest. The pin is the digest of the manifest. */
    Optional<Archive> pull(String version, String tagOrDigest) {
        Web.Answer answer = get(base + "manifests/" + tagOrDigest.replace('+', '_'), MANIFEST);
        if (answer.status() == 404) {
            return Optional.empty();
        }
        byte[] manifest = verified(answer.orFail().body(), tagOrDigest);
        String layer = layer(manifest).orElseThrow(() -> Fault.passing("%s:%s is not a Helm chart", name, version));
        byte[] chart = blobs.get(layer).orElseGet(() -> {
            byte[] downloaded =
                    verified(get(base + "blobs/" + layer, "*/*").orFail().body(), layer);
            blobs.put(downloaded);
            return downloaded;
        });
        return Optional.of(new Archive(version, blobs.put(manifest), chart));
    }

    private byte[] verified(byte[] bytes, String wanted) {
        if (wanted.startsWith("sha256:") && !Blobs.digest(bytes).equals(wanted)) {
            throw Fault.passing("%s sent other content for %s", name, wanted);
        }
        return bytes;
    }

    private static Optional<String> layer(byte[] manifest) {
        return Json.tryRead(manifest, JsonNode.class).stream()
                .flatMap(json -> json.path("layers").valueStream())
                .filter(layer -> CHART_LAYERS.contains(layer.path("mediaType").asText()))
                .map(layer -> layer.path("digest").asText())
                .filter(digest -> digest.matches("sha256:[0-9a-f]{64}"))
                .findFirst();
    }

    private Web.Answer get(String url, String accept) {
        boolean ours = Web.sameOrigin(base, url);
        Web.Answer answer = web.send("GET", url, accept, authorization.filter(any -> ours));
        if (answer.status() != 401 || !ours) {
            return answer;
        }
        String challenge = answer.header("www-authenticate").orElse("");
        authorization =
                Ascii.toLowerCase(challenge).startsWith("bearer") ? Optional.of("Bearer " + token(challenge)) : login;
        return web.send("GET", url, accept, authorization);
    }

    /** A token service on another server gets the login only if the operator gave that server one too. */
    private String token(String challenge) {
        Map<String, String> parameters = PARAMETER
                .matcher(challenge)
                .results()
                .collect(toMap(found -> found.group(1), found -> found.group(2), (first, second) -> first));
        String realm = Web.resolve(base, parameters.getOrDefault("realm", ""));
        String query = Stream.of("service", "scope")
                .filter(parameters::containsKey)
                .map(key -> key + "=" + URLEncoder.encode(parameters.get(key), UTF_8))
                .collect(joining("&", realm.contains("?") ? "&" : "?", ""));
        JsonNode answer = json(
                web.send("GET", realm + query, "application/json", login.filter(any -> Web.sameOrigin(base, realm)))
                        .orFail());
        return CharMatcher.javaIsoControl()
                .removeFrom(answer.path(answer.has("token") ? "token" : "access_token")
                        .asText());
    }

    private static JsonNode json(Web.Answer answer) {
        return Json.tryRead(answer.body(), JsonNode.class)
                .orElseThrow(() -> Fault.passing("%s did not answer with JSON", answer.url()));
    }
}
