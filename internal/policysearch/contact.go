package policysearch

// Contact. Once a switch such as a foot's has closed, the world may move in a way that no short relation foresees,
// and stay so until the episode is over. Rollouts through that would be noise for the search to exploit. So they end
// at the first contact, as at the end of an option, and earn what real trials did from there. What to do after it is
// one action to hold, which real trials choose.

import (
	"math"
	"math/rand/v2"
	"slices"

	"gonum.org/v1/gonum/floats"
	"gonum.org/v1/gonum/stat"

	"github.com/piaget/piaget/gist"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/internal/regress"
)

const (
	// An end within so many ticks of a contact is put down to that, whatever was done.
	soon = 12
	// A choice is judged by what it earns in so many ticks after one.
	holdTicks = 150
)

// A contact is any of some two-valued sensors being away from where all trials begin.
type contact []setting

// A setting is a sensor's usual level, and its other one.
type setting struct {
	sensor       int
	usual, other float64
}

func (c contact) madeIn(s state) bool {
	return slices.ContainsFunc(c, func(at setting) bool { return s[at.sensor] == at.other })
}

// first returns the index of an episode's first state in contact, or -1.
func (c contact) first(e *episode) int { return slices.IndexFunc(e.states, c.madeIn) }

// findContact returns that of a memory's episodes, or nil.
func findContact(x stateSpace, rng *rand.Rand) (found contact) {
	x.contact = nil
	moves := lists.Keep(x.moves(), isSeen)
	if len(moves) < leastMoves {
		return nil
	}
	d := &dynamics{stateSpace: x, scales: measureScales(x, moves)}
	d.findStarts(moves)
	lasting := d.lastingSwitches()
	if lasting == nil {
		return nil
	}
	rng.Shuffle(len(moves), func(i, j int) { moves[i], moves[j] = moves[j], moves[i] })
	free := pick(moves, func(v *move) bool { return !lasting.madeIn(v.after) && !v.ends }, rng)
	if len(free) < 2*leastMoves {
		return nil
	}
	const far, much = 4, 0.3 // times the usual error, and of the change itself
	usual, _ := d.linearErrors(free)
	for _, at := range lasting {
		touching := pick(moves, func(v *move) bool { return v.after[at.sensor] == at.other }, rng)
		if len(touching) < leastMoves {
			continue
		}
		errors, changes := d.linearErrors(touching)
		for f := range errors {
			if errors[f] != nil && stat.PopStdDev(errors[f], nil) > max(far*sizeAt(usual[f], normal), much*stat.PopStdDev(changes[f], nil)) {
				found = lists.Including(found, at)
			}
		}
	}
	return found
}

// lastingSwitches returns the sensors that begin all trials at one of their two levels, and end most of those in
// which they leave it at the other. One that is left at once, as a walker lifts a foot, would leave nothing to plan.
func (d *dynamics) lastingSwitches() (lasting contact) {
	for f, s := range d.sensors() {
		usual := d.starts[0][f]
		if len(s.levels) != 2 || slices.ContainsFunc(d.starts, func(start state) bool { return start[f] != usual }) {
			continue
		}
		c := contact{{f, usual, s.low + s.high - usual}}
		made, lasted := 0, 0
		for _, e := range d.episodes {
			made += numeric.Count(c.first(e) >= 0)
			lasted += numeric.Count(c.first(e) > soon && slices.ContainsFunc(e.states[max(len(e.states)-soon, 0):], c.madeIn))
		}
		if s.low != noSymbol && 2*lasted > made {
			lasting = append(lasting, c...)
		}
	}
	return lasting
}

// linearErrors returns for each measurement its changes in some moves, and what a linear fit leaves of them.
func (d *dynamics) linearErrors(moves []*move) (errors, changes [][]float64) {
	s := newSample(moves, d.givens())
	errors, changes = make([][]float64, len(d.sensors())), make([][]float64, len(d.sensors()))
	for f, scale := range d.sensors() {
		if scale.levels == nil {
			changes[f] = each(moves, scale.changeOf(f))
			fitted, _ := s.fit(s.opening(regress.Relation{}), changes[f])
			errors[f] = s.residuals(fitted, changes[f])
		}
	}
	return errors, changes
}

// endsSoon reports whether an episode ends within a few ticks of one of its states.
func (e *episode) endsSoon(from int) bool { return e.ended && e.ticks()-from <= soon }

// holdIn returns the choice that an episode kept to while in contact, with its numbers at rest, or -1.
func (x stateSpace) holdIn(e *episode) int {
	from := x.contact.first(e)
	if from < 0 || from == e.ticks() || e.endsSoon(from) {
		return -1
	}
	choice := int(e.actions[from][0])
	held := x.actions.resting(choice)
	for t := from; t < e.ticks(); t++ {
		if x.contact.madeIn(e.states[t]) && !x.actions.same(e.actions[t], held) {
			return -1
		}
	}
	return choice
}

// holds returns for each choice what it has earned after each contact at which it was held.
func (x stateSpace) holds() [][]float64 {
	earned := make([][]float64, len(x.actions.choices))
	for _, e := range x.episodes {
		if choice := x.holdIn(e); choice >= 0 {
			from := x.contact.first(e)
			rest := episode{rewards: e.rewards[from:min(from+holdTicks, e.ticks())]}
			earned[choice] = append(earned[choice], rest.discountedReturn(1))
		}
	}
	return earned
}

// bestHold returns the choice to hold after a contact, and its mean worth, which is 0 until it has been held.
// Optimism favours those that have seldom been, or if negative those that often have.
func (x stateSpace) bestHold(optimism float64) (best int, worth float64) {
	holds := x.holds()
	all, highest := slices.Concat(holds...), math.Inf(-1)
	for choice, earned := range holds {
		if earned == nil && optimism > 0 {
			return choice, 0
		} else if earned == nil {
			continue
		}
		mean := stat.Mean(earned, nil)
		if bound := mean + optimism*(floats.Max(all)-floats.Min(all))/float64(2*len(earned)); bound > highest {
			best, worth, highest = choice, mean, bound
		}
	}
	return best, worth
}

// afterContact sums up the episodes that held a choice after a contact. It is nil if there is no such thing.
func (x stateSpace) afterContact(choice int) *gist.Contact {
	if x.contact == nil {
		return nil
	}
	c := &gist.Contact{}
	for _, at := range x.contact {
		c.Sensors = append(c.Sensors, x.name(at.sensor))
	}
	for _, e := range x.episodes {
		if x.holdIn(e) == choice {
			rest := episode{rewards: e.rewards[x.contact.first(e):]}
			c.Trials++
			c.Ended += numeric.Count(e.ended)
			c.Reward += (rest.discountedReturn(1) - c.Reward) / float64(c.Trials)
		}
	}
	return c
}

// holding returns a policy that holds a choice while in contact, and otherwise follows another.
func (x stateSpace) holding(choice int, p *policy) *policy {
	for _, at := range slices.Backward(x.contact) {
		t := &sumTest{sum: []part{{at.sensor, 1}}, threshold: (at.usual + at.other) / 2}
		if x.isSymbol(at.sensor) {
			t.threshold, t.symbol = at.other, true
		}
		p = &policy{Test: t, Yes: x.actions.rest(choice), No: p}
		if !t.symbol && at.other > at.usual {
			p.Yes, p.No = p.No, p.Yes
		}
	}
	return p
}

// untilContact returns the episodes as rollouts have them. One that makes contact ends there, and does not show it.
// It earns the reward of its real end, if that came soon or under the best hold, or else that hold's worth.
// If it was stopped at once, or came to a bad end under other actions, nothing is known of its contact.
func (x stateSpace) untilContact() []*episode {
	if x.contact == nil {
		return x.episodes
	}
	hold, worth := x.bestHold(-1)
	worth = max(worth, 0) // until the right hold is found, all contacts would look bad
	all := slices.Clone(x.episodes)
	for i, e := range all {
		t := x.contact.first(e)
		if t <= 0 {
			continue
		}
		cut := &episode{states: slices.Clone(e.states[:t+1]), actions: e.actions[:t], rewards: slices.Clone(e.rewards[:t]), starts: e.starts, ended: true}
		cut.states[t] = slices.Clone(cut.states[t])
		for _, at := range x.contact {
			cut.states[t][at.sensor] = at.usual
		}
		switch {
		case e.endsSoon(t), e.ended && x.holdIn(e) == hold:
			cut.rewards[t-1] = e.rewards[e.ticks()-1]
		case e.ticks()-t > soon && (!e.ended || e.rewards[e.ticks()-1] >= 0):
			cut.rewards[t-1] = worth
		default:
			cut = &episode{states: cut.states[:t], actions: cut.actions[:t-1], rewards: cut.rewards[:t-1], starts: e.starts}
		}
		all[i] = cut
	}
	return all
}
