package agent

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math"
	"reflect"
	"slices"
	"strconv"
	"testing"

	"github.com/piaget/piaget"
	"github.com/piaget/piaget/logfile"
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/builtin"
)

// A ladder ends at its third rung. It spells its numbers otherwise than a log's reader does.
type ladder struct {
	rung        int
	singleReset bool
}

func (l *ladder) Spec() world.Spec {
	return world.Spec{
		Effectors: []world.Effector{{Name: world.Action, Values: []string{"up", "down"}}},
		Sensors:   []world.Sensor{{Name: "height", Number: true}},
		Reward:    true, Terminates: true, SingleReset: l.singleReset,
	}
}

func (l *ladder) Reset(uint64) (world.Outcome, error) {
	l.rung = 0
	return world.Outcome{Sensors: []string{"0.00"}}, nil
}

func (l *ladder) Step(action []string) (world.Outcome, error) {
	if l.rung++; action[0] == "down" {
		l.rung = 0
	}
	return world.Outcome{
		Sensors:    []string{strconv.Itoa(l.rung) + ".00"},
		Reward:     []float64{math.Copysign(0, -1), 1e-7, -0.5, 1e21}[l.rung%4],
		Terminated: l.rung == 3 && !l.singleReset,
	}, nil
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func newLearner(layout piaget.Layout) *piaget.Learner {
	return must(piaget.NewLearner(layout, piaget.Options{}))
}

func record(t *testing.T, w world.World, options Options) (steps []piaget.Step, tally Tally, learner *piaget.Learner) {
	options.Record = func(step piaget.Step) error {
		steps = append(steps, step)
		return nil
	}
	learner = newLearner(w.Spec().Layout())
	tally = must(Run(t.Context(), w, learner, options))
	return steps, tally, learner
}

func TestRecordTeachesWhatTheRunDid(t *testing.T) {
	for name, w := range map[string]world.World{
		"ladder": &ladder{}, "drink-machine": must(builtin.Open("drink-machine")), "random": must(builtin.Open("random")),
	} {
		steps, _, live := record(t, w, Options{Steps: 300})
		var file bytes.Buffer
		writer := must(logfile.NewWriter(&file, w.Spec().Layout()))
		for _, step := range steps {
			writer.Write(step)
		}
		writer.Flush()

		log := must(logfile.Open(&file, name, logfile.Options{}))
		replay := newLearner(log.Layout())
		for i, want := range steps {
			step := must(log.Read())
			if want.Line = i + 2; !reflect.DeepEqual(step, want) {
				t.Fatalf("%s: read %+v, want %+v", name, step, want)
			}
			replay.Observe(t.Context(), step)
		}
		if _, err := log.Read(); err != io.EOF {
			t.Errorf("%s: got %v after the last step", name, err)
		}
		if got, want := replay.Model(t.Context()).Explain(), live.Model(t.Context()).Explain(); !reflect.DeepEqual(got, want) {
			t.Errorf("%s: the record taught\n%s\nand the run\n%s", name, got, want)
		}
	}
}

func TestResetsAreStepsWithoutActionOrOutcome(t *testing.T) {
	steps, tally, _ := record(t, &ladder{}, Options{Steps: 100})
	resets := 0
	for i, step := range steps {
		isReset := slices.Equal(step.Inputs, []string{""}) && slices.Equal(step.Outputs, []string{"0", "", ""})
		if isReset != (i == 0 || steps[i-1].Last) || step.Outputs[2] == "true" && !step.Last {
			t.Fatalf("step %d is %+v", i, step)
		} else if isReset {
			resets++
		}
	}
	if len(steps) != 100 || tally != (Tally{100, resets}) || resets < 2 {
		t.Errorf("got %d steps and %d resets, tallied as %+v", len(steps), resets, tally)
	}
}

func TestEpisodesVaryInLength(t *testing.T) {
	steps, tally, _ := record(t, must(builtin.Open("flip")), Options{Episodes: 20})
	actions := make([]int, 20)
	for _, step := range steps {
		if step.Inputs[0] != "" {
			actions[must(strconv.Atoi(step.Episode))-1]++
		}
	}
	if least, most := slices.Min(actions), slices.Max(actions); tally.Episodes != 20 || least < 10 || most > 60 || most-least < 25 {
		t.Errorf("%+v, with episodes of %v actions", tally, actions)
	}
}

func TestSeedDecidesTheRun(t *testing.T) {
	walk := func(seed uint64) []piaget.Step {
		steps, _, _ := record(t, must(builtin.Open("drink-machine")), Options{Steps: 50, Seed: seed})
		return steps
	}
	if !reflect.DeepEqual(walk(1), walk(1)) || reflect.DeepEqual(walk(1), walk(2)) {
		t.Error("runs should be alike exactly when their seeds are")
	}
}

func TestSingleResetWorldIsResetOnce(t *testing.T) {
	w := &ladder{singleReset: true}
	if _, tally, _ := record(t, w, Options{Steps: 100}); tally != (Tally{100, 1}) {
		t.Errorf("got %+v", tally)
	}
	if _, err := Run(t.Context(), w, newLearner(w.Spec().Layout()), Options{Episodes: 2}); err == nil {
		t.Error("two episodes were not refused")
	}
}

func TestEarlyEndKeepsTheStepsSoFar(t *testing.T) {
	for _, c := range []struct {
		failure error
		kept    int
	}{{nil, 7}, {errors.New("the disk is full"), 6}} {
		ctx, cancel := context.WithCancel(t.Context())
		w, seen := &ladder{}, 0
		learner := newLearner(w.Spec().Layout())
		_, err := Run(ctx, w, learner, Options{Record: func(piaget.Step) error {
			if seen++; seen < 7 {
				return nil
			}
			cancel()
			return c.failure
		}})
		if kept := learner.Model(ctx).Steps(); err != c.failure || kept != c.kept {
			t.Errorf("got %v and %d steps, want %v and %d", err, kept, c.failure, c.kept)
		}
		cancel()
	}
}
