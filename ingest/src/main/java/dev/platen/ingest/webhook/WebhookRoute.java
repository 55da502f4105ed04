package dev.platen.ingest.webhook;

import io.smallrye.common.annotation.Blocking;
import jakarta.ws.rs.POST;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.PathParam;
import jakarta.ws.rs.core.HttpHeaders;
import jakarta.ws.rs.core.MediaType;
import jakarta.ws.rs.core.Response;
import java.util.Optional;
import java.util.concurrent.CompletionStage;
import org.jspecify.annotations.Nullable;

/** Binds {@link Webhooks} to HTTP. */
@Path("/webhooks/{provider}/{pipeline}")
public class WebhookRoute {

    private final Webhooks webhooks;

    WebhookRoute(Webhooks webhooks) {
        this.webhooks = webhooks;
    }

    @POST
    @Blocking
    public CompletionStage<Response> receive(
            @PathParam("provider") String provider,
            @PathParam("pipeline") String pipeline,
            HttpHeaders headers,
            byte @Nullable [] body) {
        var webhook = new Webhook(
                name -> Optional.ofNullable(headers.getHeaderString(name)), body == null ? new byte[0] : body);
        return webhooks.receive(provider, pipeline, webhook)
                .thenApply(reply -> Response.status(reply.status())
                        .type(MediaType.TEXT_PLAIN_TYPE.withCharset("UTF-8"))
                        .entity(reply.text() + "\n")
                        .build());
    }
}
