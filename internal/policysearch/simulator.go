package policysearch

// The learned dynamics as a simulator for rollouts. Its random numbers are fixed for each scenario, as in
// PEGASUS (Ng and Jordan 2000), so that a policy's score is deterministic and small gains can be seen.

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/lists"
	"github.com/piaget/piaget/internal/regress"
)

// A scenario is one rollout's start and noise. Policies are compared on the same scenarios.
type scenario struct {
	start   state // of the sensors
	noiseAt int   // where its draws begin
}

// draws is the length of the table of normal numbers that scenarios take their noise from.
const draws = 1 << 13

// A simulator steps through dynamics. It is not safe for concurrent use.
type simulator struct {
	*dynamics
	goal     *goal // or nil
	beacons  beacons
	discount float64
	horizon  int

	change, outcome *circuit
	low, high       []float64 // by sensor: its bounds
	traced          bool      // some relation reads a trace
	normal          [draws]float64
	// work counts about the multiplications so far. Budgets are in work and not in time, so that a seed
	// gives the same result on any machine.
	work, stepWork int

	// blanks are the values that recalled features pass over. A relation does not give them exactly.
	blanks feature.Recalled

	// The present trial: how things are, how the sensors show them and showed them before, and its last move.
	actual, seen, before state
	row                  []float64
	action               action // within the row
	// earned is the reward that the last move is expected to bring.
	earned    float64
	potential float64 // of how things are, if the reward is for progress
	noiseAt   int
}

func newSimulator(d *dynamics, goal *goal, discount float64, horizon int, rng *rand.Rand) *simulator {
	const overhead, goalWork = 12, 200
	n := d.width()
	outcomes := []regress.Relation{d.reward.Relation}
	for _, e := range d.endings {
		outcomes = append(outcomes, e.odds.Relation, e.reward.Relation)
	}
	if d.progress != nil {
		outcomes[0] = d.progress.cost
		outcomes = append(outcomes, d.progress.potential.Relation)
	}
	var changes []regress.Relation
	for _, change := range slices.Concat(d.changes...) {
		changes = append(changes, change.Relation)
	}
	sim := &simulator{
		dynamics: d, goal: goal, discount: discount, horizon: horizon,
		change: newCircuit(changes...), outcome: newCircuit(outcomes...),
		actual: make(state, n), seen: make(state, n), before: make(state, n), row: make([]float64, len(d.scales)),
	}
	sim.action = sim.row[d.firstPart():len(d.givens())]
	sim.traced = slices.ContainsFunc(slices.Concat(sim.change.factors, sim.outcome.factors), func(f regress.Factor) bool { return d.scales[f.Column].trace })
	sim.stepWork = overhead*(n+2) + sim.change.work() + sim.outcome.work()
	if goal != nil {
		sim.beacons = goal.beacons(d.sensors(), rng)
		sim.stepWork += goalWork
	}
	for _, s := range d.sensors() {
		low, high := s.bounds()
		sim.low = append(sim.low, low)
		sim.high = append(sim.high, high)
	}
	sim.blanks = lists.Keep(d.recalled, func(g feature.Past) bool { return g.Kind == feature.Latest && d.scales[g.Other].levels == nil })
	for i := range sim.normal {
		sim.normal[i] = rng.NormFloat64()
	}
	return sim
}

func (sim *simulator) scenarios(n int, rng *rand.Rand) []scenario {
	scenarios := make([]scenario, n)
	for i := range scenarios {
		scenarios[i] = scenario{sim.drawStart(rng), rng.IntN(draws)}
	}
	return scenarios
}

func (sim *simulator) begin(s scenario) {
	for f, x := range s.start {
		sim.actual[f], sim.seen[f] = x, x
		if sim.scales[f].absent {
			sim.actual[f] = 0
		} else if x == noSymbol && sim.isSymbol(f) {
			sim.seen[f] = math.NaN()
		}
	}
	sim.recall(nil, nil)
	clear(sim.row)
	if sim.progress != nil {
		sim.arrive()
		sim.usualReward()
	}
	sim.noiseAt = s.noiseAt
}

// recall works out the recalled features from what is seen, as a gist will.
func (sim *simulator) recall(before state, taken []string) {
	const near = 0.01 // of a sensor's width
	for _, g := range sim.blanks {
		if math.Abs(sim.seen[g.Other]-g.Is) < near*sim.scales[g.Other].width() {
			sim.seen[g.Other] = g.Is
		}
	}
	n := len(sim.spec.Sensors)
	sim.recalled.Fill(sim.seen, before, taken, n)
	for f := n; f < len(sim.seen); f++ {
		sim.actual[f] = sim.filled(f, sim.seen[f])
	}
	copy(sim.before, sim.seen)
}

func (sim *simulator) draw() float64 {
	sim.noiseAt++
	return sim.normal[uint(sim.noiseAt)%draws]
}

// uniform turns a normal draw into one from 0 to 1.
func uniform(normal float64) float64 { return math.Erfc(normal/math.Sqrt2) / 2 }

// follow takes a policy's action, and returns the chance that this ends the episode or strays from the evidence.
func (sim *simulator) follow(p *policy) (ends float64) {
	sim.actions.act(p, sim.seen, sim.action)
	if sim.evidence == nil {
		return sim.step(sim.action)
	}
	risk := sim.evidence.risk(sim.actual, sim.action)
	ends = sim.step(sim.action)
	sim.earned += risk * (sim.evidence.loss - sim.earned)
	return ends + risk*(1-ends)
}

// step takes an action, and returns the chance that this ends the episode. Beyond the values seen, a
// sensor acts as at the nearest of them, since products of sensors soon go wild there.
func (sim *simulator) step(taken action) (ends float64) {
	sim.work += sim.stepWork
	n := len(sim.actual)
	for f, x := range sim.actual {
		sim.row[f] = clamp(x, sim.scales[f].low, sim.scales[f].high)
	}
	copy(sim.action, taken)
	sim.change.set(sim.row)
	relation := 0
	for f, relations := range sim.changes {
		sim.moveSensor(f, relation)
		relation += len(relations)
	}
	for _, c := range sim.circles {
		c.project(sim.actual)
		c.project(sim.seen)
	}
	if len(sim.recalled) > 0 {
		sim.recall(sim.before, sim.actions.listed(taken))
	}
	sim.arrive()
	if sim.traced {
		sim.actions.retrace(sim.row[n:sim.firstPart()], taken)
	}
	return sim.settle()
}

// arrive completes the move with how things are now.
func (sim *simulator) arrive() {
	after := sim.row[len(sim.row)-len(sim.actual):]
	for f, x := range sim.actual {
		after[f] = clamp(x, sim.scales[f].low, sim.scales[f].high)
	}
	sim.outcome.set(sim.row)
}

// usualReward returns that of the move if it does not end the episode. It is to be called once for each.
func (sim *simulator) usualReward() float64 {
	if sim.progress == nil {
		return sim.reward.of(sim.outcome.get(0))
	}
	before := sim.potential
	sim.potential = sim.progress.potential.of(sim.outcome.get(1 + 2*len(sim.endings)))
	return sim.outcome.get(0) + sim.potential - before
}

// moveSensor draws a sensor's next value from the first of its relations on.
func (sim *simulator) moveSensor(f, relation int) {
	s := &sim.scales[f]
	if s.levels == nil {
		x := sim.actual[f] + sim.change.get(relation) + sim.processNoise[f]*sim.draw()
		sim.actual[f] = clamp(s.wrapped(x), sim.low[f], sim.high[f])
		sim.seen[f] = sim.actual[f] + sim.measurementNoise[f]*sim.draw()
		return
	}
	x := s.levels[sim.drawLevel(sim.changes[f], relation)]
	sim.actual[f], sim.seen[f] = x, x
	if s.absent || x == noSymbol && sim.isSymbol(f) {
		sim.seen[f] = math.NaN()
	}
}

// settle works out what the last move earned, and returns the chance that it ended the episode.
func (sim *simulator) settle() (ends float64) {
	sim.earned = 0
	for i := range sim.endings {
		if logOdds := sim.outcome.get(1 + 2*i); logOdds > sim.endings[i].odds.least {
			p, reward := (1-ends)*chance(logOdds), &sim.endings[i].reward
			sim.earned += p * reward.of(sim.outcome.get(2+2*i))
			ends += p
		}
	}
	sim.earned += (1 - ends) * sim.usualReward()
	return ends
}

// drawLevel returns the index of one, by some chances that are the relations from one on.
func (sim *simulator) drawLevel(chances []bounded, relation int) int {
	normal, below := sim.draw(), 0.0
	for i := range chances {
		p := sim.change.get(relation + i)
		if p > chances[i].most {
			return i
		} else if p < chances[i].least {
			continue
		}
		below += max(p, 0)
		if uniform(normal) < below {
			return i
		}
	}
	return len(chances)
}
