package dev.platen.core.record;

import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;

/** What the publisher reads: a run's plan, then a result for each of its jobs. */
@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "type")
@JsonSubTypes({
    @JsonSubTypes.Type(value = Plan.class, name = "plan"),
    @JsonSubTypes.Type(value = Result.Rendered.class, name = "rendered"),
    @JsonSubTypes.Type(value = Result.Failed.class, name = "failed")
})
public sealed interface RunRecord permits Plan, Result {

    String pipeline();

    String run();
}
