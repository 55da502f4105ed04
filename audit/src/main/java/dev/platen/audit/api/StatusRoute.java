package dev.platen.audit.api;

import dev.platen.audit.replay.StatusBoard;
import dev.platen.core.record.Json;
import jakarta.ws.rs.GET;
import jakarta.ws.rs.Path;
import jakarta.ws.rs.Produces;
import jakarta.ws.rs.core.MediaType;

/** Binds the {@link StatusBoard} to HTTP. */
@Path("/api/v1/status")
public class StatusRoute {

    private final StatusBoard board;

    StatusRoute(StatusBoard board) {
        this.board = board;
    }

    @GET
    @Produces(MediaType.APPLICATION_JSON)
    public String status() {
        return Json.indented(board.status());
    }
}
