package dev.platen.app.server;

import dev.platen.audit.api.Access;
import dev.platen.core.record.Role;
import io.quarkus.vertx.http.runtime.filters.Filters;
import io.vertx.ext.web.RoutingContext;
import jakarta.enterprise.event.Observes;
import jakarta.inject.Singleton;
import java.util.regex.Pattern;

/** Stands before every route. What it does not name as open needs the console's role and the token. */
@Singleton
class Gate {

    private static final int PRIORITY = 100;
    private static final Pattern OPEN = Pattern.compile("/q/(health(/\\w+)?|metrics|openapi(\\.\\w+)?)/?");

    void install(@Observes Filters filters) {
        filters.register(Gate::check, PRIORITY);
    }

    private static void check(RoutingContext request) {
        Server.Running server = Server.running();
        String path = request.normalizedPath();
        boolean webhook = path.startsWith("/webhooks/");
        // The command line has one address, so a console takes an operator's requests too.
        Role role = webhook
                        || (request.request().method().name().equals("POST")
                                && server.roles().contains(Role.INGEST))
                ? Role.INGEST
                : Role.CONSOLE;
        if (OPEN.matcher(path).matches()) {
            request.next();
        } else if (!server.roles().contains(role)) {
            refuse(request, 404, "this process does not have the role " + role);
        } else if (webhook
                || new Access(server.settings().apiToken())
                        .allows(request.request().getHeader("Authorization"))) {
            request.next();
        } else {
            request.response().putHeader("WWW-Authenticate", "Bearer");
            refuse(request, 401, "this needs the server's api-token, as a bearer token");
        }
    }

    private static void refuse(RoutingContext request, int status, String why) {
        request.response()
                .setStatusCode(status)
                .putHeader("Content-Type", "text/plain")
                .end(why + "\n");
    }
}
