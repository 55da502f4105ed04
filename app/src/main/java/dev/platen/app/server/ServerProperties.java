package dev.platen.app.server;

import dev.platen.app.settings.ServerSettings;
import dev.platen.core.record.Role;
import dev.platen.core.topic.Cluster;
import dev.platen.core.topic.Topic;
import java.net.URI;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;

/** The Quarkus settings that follow from a server's flags and file. */
final class ServerProperties {

    static final Map<Role, Topic<?>> CHANNELS =
            Map.of(Role.PLANNER, Topic.EVENTS, Role.WORKER, Topic.JOBS, Role.PUBLISHER, Topic.RESULTS);

    private ServerProperties() {}

    static Map<String, String> of(
            ServerSettings settings, Set<Role> roles, Cluster cluster, boolean embedded, URI address) {
        Map<String, String> properties = new HashMap<>();
        Map.of(
                        "session.timeout.ms",
                        "10000",
                        "heartbeat.interval.ms",
                        "2000",
                        "max.request.size",
                        Integer.toString(Topic.MAX_RECORD_BYTES),
                        "auto.commit.interval.ms",
                        embedded ? "200" : "1000")
                .forEach((key, value) -> {
                    if (!settings.kafka().containsKey(key)) {
                        properties.put("kafka." + key, value);
                    }
                });
        CHANNELS.forEach((role, topic) -> {
            String channel = "mp.messaging.incoming." + role + ".";
            properties.put(channel + "enabled", Boolean.toString(roles.contains(role)));
            properties.put(channel + "topic", cluster.nameOf(topic));
            properties.put(channel + "group.id", cluster.group(role));
            if (embedded) {
                // After a kill, the new process takes the old one's place at once.
                properties.put(channel + "group.instance.id", "embedded-" + role);
            }
        });
        if (embedded) {
            // A cluster's warnings help its operator. Our own broker's are about its start and its end.
            Stream.of("org.apache.kafka", "org.apache.kafka.clients")
                    .forEach(category -> properties.put("quarkus.log.category.\"" + category + "\".level", "ERROR"));
        }
        properties.put("mp.messaging.outgoing.outbox.topic", cluster.nameOf(Topic.EVENTS));
        properties.put("smallrye.messaging.worker.render.max-concurrency", Integer.toString(settings.renders()));
        boolean sso = settings.access().people().isPresent();
        properties.put("quarkus.oidc.tenant-enabled", Boolean.toString(sso));
        if (sso) {
            // Or a token that the provider made for any other client would do.
            properties.put("platen-default.audience", "${quarkus.oidc.client-id}");
            properties.put(
                    "platen-default.https", Boolean.toString(settings.access().https()));
        }
        properties.putAll(settings.passedOn());
        properties.put("kafka.bootstrap.servers", cluster.servers());
        properties.put("quarkus.http.host", address.getHost().replaceAll("[\\[\\]]", ""));
        properties.put("quarkus.http.port", Integer.toString(address.getPort()));
        return properties;
    }
}
