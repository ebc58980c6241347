package dev.weir.compaction.swap;

import static java.util.stream.Collectors.toSet;

import dev.weir.catalog.plan.Phase;
import dev.weir.catalog.plan.Plan;
import dev.weir.compaction.Outcome;
import dev.weir.compaction.Target;
import dev.weir.compaction.merge.MergeResult;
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
public final class Swapper {
    private final Target table;
    private final Storage storage;
    private final Claims claims;
    private final Commits commits;
    private final InstantSource clock;

    public Swapper(Target table, Claims claims, Commits commits, InstantSource clock) {
        this.table = table;
        this.storage = table.storage();
        this.claims = claims;
        this.commits = commits;
        this.clock = clock;
    }

    /** Records what a plan's merge made, and goes on. Of two compactors that merged it, the first to get here counts. */
    public Outcome conclude(Plan claimed, List<MergeResult> results, Duration grace) throws IOException, Wait {
        Plan plan = table.plans()
                .latest(claimed.partition())
                .filter(latest -> latest.number() == claimed.number() && latest.phase() == Phase.MERGE)
                .orElseThrow(() -> claims.overtaken(claimed));
        Optional<String> failure = results.stream()
                .map(MergeResult::failure)
                .filter(Objects::nonNull)
                .findFirst();
        boolean isUpset = Scene.of(table, plan).upset().isPresent();
        if (isUpset || failure.isPresent()) {
            // No reader has seen anything of the plan, so it can simply end.
            Outcome closed = advance(claims.enter(plan, Phase.CLOSED), grace);
            return isUpset ? closed : Outcome.failed(plan.partition(), failure.get());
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

    public Outcome advance(Plan start, Duration grace) throws IOException, Wait {
        if (start.hasDetour() && table.metastore().isEmpty()) {
            throw new Wait(start, null, "its plan has a detour, which only a run with the metastore can advance");
        }
        Plan plan = start;
        Plan lastOpen = start;
        while (!plan.phase().isOver()) {
            lastOpen = plan;
            plan = step(plan, grace);
        }
        new Ending(table, plan).tidy();
        Plan.Abandonment why = plan.abandonment();
        if (why != null) {
            return Outcome.of(
                    plan,
                    Outcome.State.ABANDONED,
                    null,
                    "While it was being compacted, " + why.reason() + ". Weir leaves " + plan.home() + " and "
                            + plan.detour(table.directory()) + " as they are.");
        }
        return Outcome.of(
                lastOpen, plan.outputs().isEmpty() ? Outcome.State.UNCHANGED : Outcome.State.COMPACTED, null, null);
    }

    private Plan step(Plan plan, Duration grace) throws IOException, Wait {
        claims.refuseIfLeased(plan);
        Scene scene = Scene.of(table, plan);
        Optional<Plan.Abandonment> upset = scene.upset();
        if (upset.isPresent()) {
            return claims.record(plan.abandoned(upset.get(), clock.instant()));
        }
        return switch (plan.phase()) {
            case OUT -> sendAway(claims.lease(plan), scene);
            case AWAY -> claims.enter(afterGrace(plan, grace), Phase.BACK);
            case BACK -> replace(claims.lease(plan));
            case REPLACED -> sendHome(claims.lease(plan), scene);
            case HOME -> scene.readersAreAway() ? sendHome(plan, scene) : close(afterGrace(plan, grace), scene);
            case MERGE, CLOSED, ABANDONED -> throw new IllegalStateException("no step follows " + plan.phase());
        };
    }

    private Plan sendAway(Plan plan, Scene scene) throws IOException, Wait {
        if (scene.readersAreAway()) {
            return claims.enter(plan, Phase.AWAY);
        }
        if (!placeOutputs(plan, name -> plan.inDetour(table.directory(), name))) {
            return lostOutputs(plan);
        }
        awaitCommits(plan);
        storage.copyAll(new Home(table, plan)
                .others().stream()
                        .map(file -> new Storage.Copy(
                                file.location(), plan.inDetour(table.directory(), file.name()), file.bytes()))
                        .toList());
        if (!swap(plan, plan.home(), scene.detour().location())) {
            return plan;
        }
        try {
            return claims.enter(plan, Phase.AWAY);
        } catch (Wait overtaken) {
            // This run may have slept through the rest of the plan, and just sent readers to an empty directory.
            new Repair(table).bringHome(plan.partition(), scene.detour().location());
            throw overtaken;
        }
    }

    /** Readers that go by path see rows twice from the first copy to the last delete, so little stands between. */
    private Plan replace(Plan plan) throws IOException, Wait {
        if (!placeOutputs(plan, plan.home()::resolve)) {
            return lostOutputs(plan);
        }
        Home home = new Home(table, plan);
        if (!home.holdsInputs() || !home.holdsOutputs()) {
            return plan;
        }
        Plan replaced = claims.enter(plan, Phase.REPLACED);
        home.deleteInputs();
        return replaced;
    }

    private Plan sendHome(Plan plan, Scene before) throws IOException, Wait {
        before.home().deleteInputs();
        if (!plan.hasDetour()) {
            return claims.enter(plan, Phase.CLOSED);
        }
        awaitCommits(plan);
        Scene scene = Scene.of(table, plan);
        if (scene.upset().isPresent()) {
            return plan;
        }
        scene.detour().copyStrangersTo(plan.home());
        // They are home already if Flink's sink has committed meanwhile.
        return !scene.readersAreAway() || swap(plan, scene.detour().location(), plan.home())
                ? claims.enter(plan, Phase.HOME)
                : plan;
    }

    private Plan close(Plan plan, Scene scene) throws IOException, Wait {
        scene.detour().copyStrangersTo(plan.home());
        return claims.enter(plan, Phase.CLOSED);
    }

    private Plan afterGrace(Plan plan, Duration grace) throws Wait {
        Instant end = plan.time().plus(grace);
        if (clock.instant().isBefore(end)) {
            throw new Wait(
                    plan,
                    end,
                    plan.phase() == Phase.AWAY
                            ? "readers are on the detour, and the first grace period runs"
                            : "readers are home, and the last grace period runs");
        }
        return plan;
    }

    private void awaitCommits(Plan plan) throws IOException, Wait {
        try {
            commits.awaitPublished(plan);
        } catch (Wait wait) {
            claims.record(plan.leased(null));
            throw wait;
        }
    }

    private boolean swap(Plan plan, Location from, Location to) throws IOException, Wait {
        claims.recheck(plan);
        return table.metastore().orElseThrow().relocate(table.name(), plan.partition(), from, to);
    }

    /** Always from staging, which is emptied as a plan ends, so that a run that wakes after that can place nothing. */
    private boolean placeOutputs(Plan plan, Function<String, Location> place) throws IOException {
        return !storage.copyAll(plan.outputs().stream()
                        .map(output -> new Storage.Copy(
                                table.directory().staged(output.name()), place.apply(output.name()), output.bytes()))
                        .toList())
                .contains(false);
    }

    private Plan lostOutputs(Plan plan) throws IOException, Wait {
        return claims.record(plan.abandoned(
                new Plan.Abandonment(plan.phase(), "its merged files were deleted from staging", null),
                clock.instant()));
    }
}
