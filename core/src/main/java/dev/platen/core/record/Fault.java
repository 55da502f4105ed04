package dev.platen.core.record;

import com.google.errorprone.annotations.CanIgnoreReturnValue;
import com.google.errorprone.annotations.FormatMethod;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/** Carries a {@link Failure} up to the place that records it. Its message is fit for users. */
public final class Fault extends RuntimeException {

    private final transient Failure failure;

    public Fault(Failure failure) {
        super(failure.message());
        this.failure = failure;
    }

    @FormatMethod
    public static Fault user(String format, @Nullable Object... arguments) {
        return new Fault(Failure.user(format.formatted(arguments)));
    }

    @FormatMethod
    public static Fault passing(String format, @Nullable Object... arguments) {
        return new Fault(Failure.passing(format.formatted(arguments)));
    }

    @FormatMethod
    public static Fault denied(String format, @Nullable Object... arguments) {
        return new Fault(new Failure(Failure.Kind.DENIED, format.formatted(arguments)));
    }

    /** Runs {@code work}, and starts the message of any fault in it with {@code place}. */
    @CanIgnoreReturnValue
    public static <T> T at(String place, Supplier<T> work) {
        try {
            return work.get();
        } catch (Fault fault) {
            throw fault.at(place);
        }
    }

    /** With {@code place} before its message. */
    public Fault at(String place) {
        return reworded(message -> place + ": " + message);
    }

    public Fault reworded(UnaryOperator<String> change) {
        return new Fault(new Failure(failure.kind(), change.apply(failure.message())));
    }

    public Failure failure() {
        return failure;
    }
}
