package dev.weir.catalog.hive.swap;

import static java.util.stream.Collectors.toSet;

import dev.weir.catalog.hive.plan.Phase;
import dev.weir.catalog.hive.plan.Plan;
import dev.weir.catalog.hive.plan.Plans;
import dev.weir.ledger.replace.Deferred;
import dev.weir.ledger.replace.Outcome;
import dev.weir.ledger.replace.Rewrite;
import dev.weir.ledger.table.Table;
import dev.weir.model.Location;
import dev.weir.storage.Storage;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.InstantSource;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.function.Function;

/** Takes a plan from its merge to its end, as far as it can go without waiting. */
final class Swapper {
    private final Table table;
    private final Readers readers;
    private final Storage storage;
    private final Claims claims;
    private final CommitsInFlight commits;
    private final InstantSource clock;

    Swapper(Table table, Readers readers, Claims claims, CommitsInFlight commits, InstantSource clock) {
        this.table = table;
        this.readers = readers;
        this.storage = table.storage();
        this.claims = claims;
        this.commits = commits;
        this.clock = clock;
    }

    /** Records what a plan's merge made, and goes on. Of two compactors that merged it, the first to get here counts. */
    Outcome conclude(Plan claimed, List<Rewrite> results, Duration grace) throws IOException, Deferred {
        Plan plan = new Plans(table)
                .latest(claimed.partition())
                .filter(latest -> latest.number() == claimed.number() && latest.phase() == Phase.MERGE)
                .orElseThrow(() -> claims.overtaken(claimed));
        Optional<String> failure =
                results.stream().map(Rewrite::failure).filter(Objects::nonNull).findFirst();
        boolean isDisturbed = Observation.of(table, readers, plan).disturbance().isPresent();
        if (isDisturbed || failure.isPresent()) {
            // No reader has seen anything of the plan, so it can simply end.
            Outcome closed = advance(claims.enter(plan, Phase.CLOSED), grace);
            return isDisturbed ? closed : Outcome.failed(plan.partition(), failure.get());
        }
        Plan merged = plan.merged(
                results.stream().flatMap(result -> result.merged().stream()).collect(toSet()),
                results.stream().flatMap(result -> result.outputs().stream()).toList(),
                results.stream().flatMap(result -> result.unmatched().stream()).toList());
        return advance(
                claims.enter(
                        merged, merged.outputs().isEmpty() ? Phase.CLOSED : plan.hasDetour() ? Phase.OUT : Phase.BACK),
                grace);
    }

    Outcome advance(Plan start, Duration grace) throws IOException, Deferred {
        if (start.hasDetour() && !table.format().hasCatalog()) {
            throw start.deferred(null, "its plan has a detour, which only a run with the metastore can advance");
        }
        Plan plan = start;
        Plan lastOpen = start;
        while (!plan.phase().isOver()) {
            lastOpen = plan;
            plan = step(plan, grace);
        }
        new PlanCleanup(table, readers, plan).tidy();
        Plan.Abandonment why = plan.abandonment();
        if (why != null) {
            return plan.outcome(
                    Outcome.State.ABANDONED,
                    null,
                    "While it was being compacted, " + why.reason() + ". Weir leaves " + plan.home() + " and "
                            + plan.detour(table.directory()) + " as they are.");
        }
        return lastOpen.outcome(
                plan.outputs().isEmpty() ? Outcome.State.UNCHANGED : Outcome.State.COMPACTED, null, null);
    }

    private Plan step(Plan plan, Duration grace) throws IOException, Deferred {
        claims.refuseIfLeased(plan);
        Observation seen = Observation.of(table, readers, plan);
        Optional<Plan.Abandonment> disturbance = seen.disturbance();
        if (disturbance.isPresent()) {
            return claims.record(plan.abandoned(disturbance.get(), clock.instant()));
        }
        return switch (plan.phase()) {
            case OUT -> sendAway(claims.lease(plan), seen);
            case AWAY -> claims.enter(afterGrace(plan, grace), Phase.BACK);
            case BACK -> replace(claims.lease(plan));
            case REPLACED -> sendHome(claims.lease(plan), seen);
            case HOME -> seen.readersAreAway() ? sendHome(plan, seen) : close(afterGrace(plan, grace), seen);
            case MERGE, CLOSED, ABANDONED -> throw new IllegalStateException("no step follows " + plan.phase());
        };
    }

    private Plan sendAway(Plan plan, Observation seen) throws IOException, Deferred {
        if (seen.readersAreAway()) {
            return claims.enter(plan, Phase.AWAY);
        }
        if (!placeOutputs(plan, name -> plan.inDetour(table.directory(), name))) {
            return lostOutputs(plan);
        }
        awaitCommits(plan);
        storage.copyAll(new HomeDirectory(table, plan)
                .others().stream()
                        .map(file -> new Storage.Copy(
                                file.location(), plan.inDetour(table.directory(), file.name()), file.bytes()))
                        .toList());
        if (!swap(plan, plan.home(), seen.detour().location())) {
            return plan;
        }
        try {
            return claims.enter(plan, Phase.AWAY);
        } catch (Deferred overtaken) {
            // This run may have slept through the rest of the plan, and just sent readers to an empty directory.
            new DetourRepair(table, readers)
                    .bringHome(plan.partition(), seen.detour().location());
            throw overtaken;
        }
    }

    /** Readers that go by path see rows twice from the first copy to the last delete, so little stands between. */
    private Plan replace(Plan plan) throws IOException, Deferred {
        if (!placeOutputs(plan, plan.home()::resolve)) {
            return lostOutputs(plan);
        }
        HomeDirectory home = new HomeDirectory(table, plan);
        if (!home.holdsInputs() || !home.holdsOutputs()) {
            return plan;
        }
        Plan replaced = claims.enter(plan, Phase.REPLACED);
        home.deleteInputs();
        return replaced;
    }

    private Plan sendHome(Plan plan, Observation before) throws IOException, Deferred {
        before.home().deleteInputs();
        if (!plan.hasDetour()) {
            return claims.enter(plan, Phase.CLOSED);
        }
        awaitCommits(plan);
        Observation seen = Observation.of(table, readers, plan);
        if (seen.disturbance().isPresent()) {
            return plan;
        }
        seen.detour().copyStrangersTo(plan.home());
        // They are home already if Flink's sink has committed meanwhile.
        return !seen.readersAreAway() || swap(plan, seen.detour().location(), plan.home())
                ? claims.enter(plan, Phase.HOME)
                : plan;
    }

    private Plan close(Plan plan, Observation seen) throws IOException, Deferred {
        seen.detour().copyStrangersTo(plan.home());
        return claims.enter(plan, Phase.CLOSED);
    }

    private Plan afterGrace(Plan plan, Duration grace) throws Deferred {
        Instant end = plan.time().plus(grace);
        if (clock.instant().isBefore(end)) {
            throw plan.deferred(
                    end,
                    plan.phase() == Phase.AWAY
                            ? "readers are on the detour, and the first grace period runs"
                            : "readers are home, and the last grace period runs");
        }
        return plan;
    }

    private void awaitCommits(Plan plan) throws IOException, Deferred {
        try {
            commits.awaitPublished(plan);
        } catch (Deferred wait) {
            claims.record(plan.leased(null));
            throw wait;
        }
    }

    private boolean swap(Plan plan, Location from, Location to) throws IOException, Deferred {
        claims.recheck(plan);
        return readers.send(plan.partition(), from, to);
    }

    /** Always from staging, which is emptied as a plan ends, so that a run that wakes after that can place nothing. */
    private boolean placeOutputs(Plan plan, Function<String, Location> place) throws IOException {
        return !storage.copyAll(plan.outputs().stream()
                        .map(output -> new Storage.Copy(
                                table.directory().staged(output.name()), place.apply(output.name()), output.bytes()))
                        .toList())
                .contains(false);
    }

    private Plan lostOutputs(Plan plan) throws IOException, Deferred {
        return claims.record(plan.abandoned(
                new Plan.Abandonment(plan.phase(), "its merged files were deleted from staging", null),
                clock.instant()));
    }
}
