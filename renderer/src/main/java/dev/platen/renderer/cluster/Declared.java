package dev.platen.renderer.cluster;

import com.google.errorprone.annotations.FormatMethod;
import dev.platen.core.manifest.Resource;
import dev.platen.core.manifest.YamlNode;
import dev.platen.core.record.Fault;
import dev.platen.renderer.config.Field;
import java.util.Optional;

/** An object that a controller would read from its cluster. Complaints about its fields name it. */
public record Declared(Resource resource, YamlNode node) {

    /** For one that has no lines of its own, such as a build's. */
    public static Declared of(Resource resource, String where) {
        return new Declared(resource, YamlNode.of(resource.object(), new YamlNode.Place(where, 0)));
    }

    public String name() {
        return resource.id("").name();
    }

    public String namespace() {
        return resource.id("").namespace();
    }

    public Field field(String key) {
        return Optional.ofNullable(Field.root(node).entries().get(key))
                .map(found -> new Field(this + ", " + key, found.node()))
                .orElseThrow(() -> error("'%s' is required", key));
    }

    @FormatMethod
    public Fault error(String format, Object... arguments) {
        return new Field(toString(), node).error(format, arguments);
    }

    @Override
    public String toString() {
        return resource.id("").toString();
    }
}
