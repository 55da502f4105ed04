package dev.platen.renderer.source;

import dev.platen.renderer.remote.Lock;
import dev.platen.renderer.remote.Reference;
import java.util.Optional;
import java.util.Set;

/** The repo that a multi-source app calls {@code $NAME}. */
public sealed interface Ref {

    /** Empty for another repo while there is no lock: only a render can open that. */
    Optional<Inputs> open(Optional<Lock> lock);

    record Local(Inputs inputs) implements Ref {
        @Override
        public Optional<Inputs> open(Optional<Lock> lock) {
            return Optional.of(inputs);
        }
    }

    record Other(Reference.GitRevision revision) implements Ref {
        @Override
        public Optional<Inputs> open(Optional<Lock> lock) {
            return lock.map(present -> new Inputs(present.commit(revision).tree(), Set.of()));
        }
    }
}
