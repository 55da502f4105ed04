package dev.platen.app.server;

import com.google.common.base.Ascii;
import com.google.common.collect.ImmutableMap;
import com.google.common.collect.Maps;
import io.quarkus.smallrye.openapi.OpenApiFilter;
import java.util.Map;
import org.eclipse.microprofile.openapi.OASFactory;
import org.eclipse.microprofile.openapi.OASFilter;
import org.eclipse.microprofile.openapi.models.OpenAPI;
import org.eclipse.microprofile.openapi.models.media.Schema;
import org.eclipse.microprofile.openapi.models.security.SecurityScheme;

/** Tells the OpenAPI document what the types do not: how {@code Json} writes them, and which routes need a token. */
@OpenApiFilter(stages = OpenApiFilter.RunStage.BUILD)
public class ApiSchema implements OASFilter {
    private static final String SCHEME = "token";
    private static final Map<String, String> ERRORS = ImmutableMap.of(
            "400", "A parameter or the body is wrong",
            "401", "There is no valid token",
            "403", "The caller may not do this",
            "404", "There is no such pipeline, app, run or hold",
            "503", "Kafka does not answer");

    @Override
    public Schema filterSchema(Schema schema) {
        return schema.getEnumeration() == null
                ? schema
                : schema.enumeration(schema.getEnumeration().stream()
                        .<Object>map(value -> Ascii.toLowerCase(value.toString()))
                        .toList());
    }

    @Override
    public void filterOpenAPI(OpenAPI api) {
        api.getComponents()
                .addSchema(
                        "AppId",
                        OASFactory.createSchema()
                                .addType(Schema.SchemaType.STRING)
                                .description("ENVIRONMENT/APP"))
                .securitySchemes(Map.of(
                        SCHEME,
                        OASFactory.createSecurityScheme()
                                .type(SecurityScheme.Type.HTTP)
                                .scheme("bearer")));
        Maps.filterKeys(api.getPaths().getPathItems(), path -> path.startsWith("/api/")).values().stream()
                .flatMap(path -> path.getOperations().values().stream())
                .forEach(operation -> {
                    operation.addSecurityRequirement(
                            OASFactory.createSecurityRequirement().addScheme(SCHEME));
                    ERRORS.forEach((status, why) -> operation
                            .getResponses()
                            .addAPIResponse(
                                    status, OASFactory.createAPIResponse().description(why)));
                });
    }
}
