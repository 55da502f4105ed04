package dev.platen.audit.api;

import dev.platen.core.record.Secret;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Who may use the API. With no token set, nobody may. */
public record Access(Optional<Secret> token) {

    private static final String BEARER = "Bearer ";

    public boolean allows(@Nullable String authorization) {
        return authorization != null
                && authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())
                && token.filter(secret -> secret.matches(authorization.substring(BEARER.length())))
                        .isPresent();
    }
}
