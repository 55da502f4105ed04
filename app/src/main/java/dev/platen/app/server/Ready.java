package dev.platen.app.server;

import jakarta.inject.Singleton;
import org.eclipse.microprofile.health.HealthCheck;
import org.eclipse.microprofile.health.HealthCheckResponse;
import org.eclipse.microprofile.health.Readiness;

/** Ready once the topics exist and the ledger has been read. */
@Readiness
@Singleton
class Ready implements HealthCheck {

    private final Stages stages;

    Ready(Stages stages) {
        this.stages = stages;
    }

    @Override
    public HealthCheckResponse call() {
        return HealthCheckResponse.named("Platen").status(stages.isReady()).build();
    }
}
