package dev.platen.ingest.http;

import dev.platen.ingest.Reply;
import dev.platen.ingest.operator.Operator;
import dev.platen.ingest.webhook.Webhook;
import dev.platen.ingest.webhook.Webhooks;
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

/** Binds {@link Webhooks} and the {@link Operator} to HTTP. */
@Path("/")
@Blocking
public class IngestRoute {

    private final Webhooks webhooks;
    private final Operator operator;

    IngestRoute(Webhooks webhooks, Operator operator) {
        this.webhooks = webhooks;
        this.operator = operator;
    }

    @POST
    @Path("webhooks/{provider}/{pipeline}")
    public CompletionStage<Response> webhook(
            @PathParam("provider") String provider,
            @PathParam("pipeline") String pipeline,
            HttpHeaders headers,
            byte @Nullable [] body) {
        var webhook = new Webhook(name -> Optional.ofNullable(headers.getHeaderString(name)), orEmpty(body));
        return webhooks.receive(provider, pipeline, webhook).thenApply(IngestRoute::respond);
    }

    @POST
    @Path("api/v1/pipelines/{pipeline}/{verb}")
    public CompletionStage<Response> order(
            @PathParam("pipeline") String pipeline, @PathParam("verb") String verb, byte @Nullable [] body) {
        return operator.order(pipeline, verb, orEmpty(body)).thenApply(IngestRoute::respond);
    }

    @POST
    @Path("api/v1/holds/{hold}/approve")
    public CompletionStage<Response> approve(@PathParam("hold") String hold, byte @Nullable [] body) {
        return operator.approve(hold, orEmpty(body)).thenApply(IngestRoute::respond);
    }

    private static byte[] orEmpty(byte @Nullable [] body) {
        return body == null ? new byte[0] : body;
    }

    private static Response respond(Reply reply) {
        return Response.status(reply.status())
                .type(MediaType.TEXT_PLAIN_TYPE.withCharset("UTF-8"))
                .entity(reply.text() + "\n")
                .build();
    }
}
