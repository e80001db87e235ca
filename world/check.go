package world

import (
	"errors"
	"fmt"
	"math"
	"math/rand/v2"
	"reflect"
	"slices"
	"strings"

	"github.com/piaget/piaget/internal/numeric"
)

const (
	checkEpisodes = 4
	checkSteps    = 100 // in an episode, at most
)

// Check acts on w at random and returns the first breach of the [World] contract that it meets:
// an unusable [Spec], an outcome that does not fit it, a seed that does not repeat its episode,
// a bad action that is taken or leaves a trace, or a panic.
//
// Check uses up a world that has a single reset, and cannot tell whether such a world repeats itself.
func Check(w World) (err error) {
	defer func() {
		if p := recover(); p != nil {
			err = fmt.Errorf("the world panicked: %v", p)
		}
	}()
	c := checker{w, w.Spec()}
	if err := c.spec.Validate(); err != nil {
		return err
	}
	if c.spec.SingleReset {
		_, err = c.play(0, c.badActions())
	} else {
		err = c.checkRepeats()
	}
	if err == nil && !reflect.DeepEqual(c.spec, w.Spec()) {
		err = errors.New("the spec changed while the world ran")
	}
	return err
}

// A Divergence is the error with which [Check] reports an episode that did not repeat itself.
// A real device may well have one, and can still be learned.
type Divergence struct {
	Place, Fault, Difference string
}

// Error says where the runs parted, and how.
func (d *Divergence) Error() string { return d.Place + ": " + d.Fault + ": " + d.Difference }

type checker struct {
	world World
	spec  Spec
}

// checkRepeats plays every episode before it replays any, to expose what survives a reset.
func (c checker) checkRepeats() (err error) {
	episodes := make([][]Outcome, checkEpisodes)
	for seed := range episodes {
		if episodes[seed], err = c.play(seed, nil); err != nil {
			return err
		}
	}
	for _, replay := range []struct {
		badActions [][]string
		fault      string
	}{
		{nil, "the same seed and actions gave another outcome"},
		{c.badActions(), "a refused action changed the world"},
	} {
		for seed, first := range episodes {
			again, err := c.play(seed, replay.badActions)
			if err != nil {
				return err
			}
			// Episodes of different lengths already differ where the shorter one ends.
			for step := range min(len(first), len(again)) {
				if !reflect.DeepEqual(first[step], again[step]) {
					return &Divergence{place(seed, step), replay.fault, c.difference(first[step], again[step])}
				}
			}
		}
	}
	return nil
}

func (c checker) difference(first, again Outcome) string {
	for i, sensor := range c.spec.Sensors {
		if first.Sensors[i] != again.Sensors[i] {
			return fmt.Sprintf("%s was first %q, then %q", sensor.Name, first.Sensors[i], again.Sensors[i])
		}
	}
	if first.Reward != again.Reward {
		return fmt.Sprintf("the reward was first %v, then %v", first.Reward, again.Reward)
	}
	return "the episode ended in another way"
}

// play returns the outcomes of one episode, the reset's first. The seed also chooses the actions.
// Before each of them it offers the bad actions.
func (c checker) play(seed int, badActions [][]string) ([]Outcome, error) {
	rng := rand.New(rand.NewPCG(uint64(seed), 0))
	var episode []Outcome
	var lent []string // the world's own slice for the last of them
	outcome, err := c.world.Reset(uint64(seed))
	for step := 0; ; step++ {
		if err == nil {
			err = c.spec.CheckOutcome(outcome, step == 0)
		}
		if err == nil && step > 0 && !slices.Equal(lent, episode[step-1].Sensors) {
			err = errors.New("the sensors of the previous outcome were overwritten; return a new slice")
		}
		if err != nil {
			return nil, fmt.Errorf("%s: %w", place(seed, step), err)
		}
		lent, outcome.Sensors = outcome.Sensors, slices.Clone(outcome.Sensors)
		episode = append(episode, outcome)
		if outcome.Terminated || outcome.Truncated || step == checkSteps {
			return episode, nil
		}
		outcome, err = c.step(c.spec.Masked(outcome.Sensors).RandomAction(rng), badActions)
	}
}

func (c checker) step(action []string, badActions [][]string) (Outcome, error) {
	for _, bad := range badActions {
		if _, err := c.world.Step(bad); err == nil {
			return Outcome{}, fmt.Errorf("the bad action %q was not refused", bad)
		}
	}
	return c.world.Step(action)
}

// badActions returns actions that are too short, too long, or wrong in one effector.
func (c checker) badActions() [][]string {
	good := c.spec.RandomAction(rand.New(rand.NewPCG(0, 0)))
	bad := [][]string{good[:len(good)-1], slices.Concat(good, good[:1])}
	for i, effector := range c.spec.Effectors {
		unknown := "unknown"
		for slices.Contains(effector.Values, unknown) {
			unknown += "?"
		}
		for _, value := range []string{unknown, ""} {
			action := slices.Clone(good)
			action[i] = value
			bad = append(bad, action)
		}
	}
	return bad
}

// CheckOutcome reports an outcome, of a reset or a step, that does not fit the spec.
func (s Spec) CheckOutcome(o Outcome, reset bool) error {
	switch {
	case len(o.Sensors) != len(s.Sensors):
		return fmt.Errorf("got %d sensor values, but the spec lists %d", len(o.Sensors), len(s.Sensors))
	case reset && (o.Reward != 0 || o.Terminated || o.Truncated):
		return errors.New("a reset can neither earn a reward nor end the episode")
	case !numeric.Finite(o.Reward):
		return fmt.Errorf("the reward is %v, not a finite number", o.Reward)
	case o.Reward != 0 && !s.Reward:
		return fmt.Errorf("got a reward of %v, but the spec says there is none", o.Reward)
	case o.Terminated && !s.Terminates:
		return errors.New("the episode terminated, but the spec says it cannot")
	}
	for i, sensor := range s.Sensors {
		if err := sensor.check(o.Sensors[i]); err != nil {
			return err
		}
	}
	return nil
}

func (s Sensor) check(value string) error {
	if value == "" {
		return nil
	}
	if len(s.Values) > 0 && !slices.Contains(s.Values, value) {
		return fmt.Errorf("sensor %q shows %q, which is none of: %s", s.Name, value, strings.Join(s.Values, ", "))
	}
	if s.Number && math.IsNaN(Number(value)) {
		return fmt.Errorf("sensor %q shows %q, not a finite number", s.Name, value)
	}
	return nil
}

func place(seed, step int) string {
	if step == 0 {
		return fmt.Sprintf("seed %d, reset", seed)
	}
	return fmt.Sprintf("seed %d, step %d", seed, step)
}
