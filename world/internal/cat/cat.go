// Package cat is the room of sections 2 to 4 of the Jean paper: a cat that flees when Jean comes
// too close too fast, and a block to push. The paper gives no numbers; docs/worlds.md lists ours.
package cat

import (
	"fmt"
	"math"
	"math/cmplx"
	"math/rand/v2"

	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/internal/arena"
)

// Lengths are in metres, and speeds in metres a second.
const (
	tickSeconds = 0.25
	trialTicks  = 400

	roomSide     = 20
	leastStart   = 6 // from Jean to the cat and to the block
	contactRange = 0.5

	leastPace = 0.2
	mostPace  = 3
	turnRate  = 1 // radians a second

	wanderSpeed = 0.15
	wanderTurn  = 0.3 // standard deviation, in radians a tick
	frightRange = 3
	frightSpeed = 1
	fleeSpeed   = 5
	fleeTicks   = 8

	pushSpeed  = 0.5
	pushLength = 2
)

// Open returns the world for a list of settings, such as "scenario=push,units=imperial".
func Open(list string) (world.World, error) {
	s, err := arena.Parse(list, "chase", "push")
	if err != nil {
		return nil, err
	}
	goal := `contact == "cat"`
	if s.Scenario == "push" {
		goal = fmt.Sprintf("block_moved >= %v", math.Floor(100*s.Length(pushLength*s.Ranges))/100)
	}
	return arena.New(world.Spec{
		Effectors: []world.Effector{
			{Name: world.Action, Values: []string{"move-to", "turn", "rest", "apply-force"}},
			{Name: "pace", Low: s.Speed(leastPace * s.Speeds), High: s.Speed(mostPace * s.Speeds)},
		},
		Goal: goal,
		Idle: "rest",
		Description: world.Description{
			Actions: "move-to heads for the cat, or in the push scenario for the block, at the given pace. turn and rest stay in place. apply-force pushes a block that is in contact.",
			Sensors: "The headings and speeds of Jean and the cat, the distances to the cat and the block, what Jean touches, and how far the block has been pushed.",
			Source:  arena.Source + ", sections 2 to 4. All numbers are ours.",
		},
	}, &room{Settings: s}, trialTicks, s), nil
}

// A body is Jean or the cat. Places in the room are complex numbers.
type body struct {
	at             complex128
	speed, heading float64
}

type room struct {
	arena.Settings
	rng       *rand.Rand
	jean, cat body
	block     complex128
	moved     float64
	fleeing   int // ticks left
}

func (r *room) Start(rng *rand.Rand) {
	*r = room{Settings: r.Settings, rng: rng}
	// All start far enough from the walls for the block to be pushed any way.
	coordinate := func() float64 { return (pushLength + rng.Float64()*(roomSide-2*pushLength)) * r.Ranges }
	r.jean = body{at: complex(coordinate(), coordinate()), heading: 2 * math.Pi * rng.Float64()}
	r.cat.heading = 2 * math.Pi * rng.Float64()
	for _, at := range []*complex128{&r.cat.at, &r.block} {
		for *at = r.jean.at; r.within(*at, leastStart); {
			*at = complex(coordinate(), coordinate())
		}
	}
}

func (r *room) within(at complex128, length float64) bool {
	return cmplx.Abs(at-r.jean.at) <= length*r.Ranges
}

func (r *room) Tick(action []string) (won, lost bool) {
	r.jean.speed = 0
	near := r.within(r.cat.at, frightRange)
	switch action[0] {
	case "move-to":
		target := r.cat.at
		if r.Scenario == "push" {
			target = r.block
		}
		distance, bearing := cmplx.Polar(target - r.jean.at)
		r.jean.speed, r.jean.heading = world.Number(action[1])/r.Speed(1), bearing
		r.jean.at += cmplx.Rect(min(r.jean.speed*tickSeconds, max(distance-contactRange*r.Ranges/2, 0)), bearing)
	case "turn":
		r.jean.heading += turnRate * tickSeconds
	case "apply-force":
		r.push()
	}
	if near && r.jean.speed > frightSpeed*r.Speeds {
		r.fleeing = fleeTicks + 1
	}
	r.moveCat()
	if r.Scenario == "push" {
		return r.moved >= pushLength*r.Ranges, false
	}
	return r.contact() == "cat", false
}

// push slides the block away from Jean, who follows it.
func (r *room) push() {
	if r.within(r.block, contactRange) {
		length := pushSpeed * r.Speeds * tickSeconds
		step := cmplx.Rect(length, cmplx.Phase(r.block-r.jean.at))
		r.block = r.block + step
		r.jean.at = r.jean.at + step
		r.moved = r.moved + length
	}
}

func (r *room) moveCat() {
	r.fleeing = max(r.fleeing-1, 0)
	if r.fleeing == fleeTicks && r.cat.speed <= wanderSpeed*r.Speeds {
		r.cat.heading = cmplx.Phase(r.cat.at - r.jean.at)
	}
	r.cat.speed = wanderSpeed * r.Speeds
	if r.fleeing > 0 {
		r.cat.speed = fleeSpeed * r.Speeds
	}
	r.cat.heading += wanderTurn * r.rng.NormFloat64()
	ahead := r.cat.at + cmplx.Rect(r.cat.speed*tickSeconds, r.cat.heading)
	r.cat.at = r.inside(ahead)
	if real(ahead) != real(r.cat.at) {
		r.cat.heading = math.Pi - r.cat.heading
	}
	if imag(ahead) != imag(r.cat.at) {
		r.cat.heading = -r.cat.heading
	}
}

// inside returns the nearest place within the walls.
func (r *room) inside(at complex128) complex128 {
	side := roomSide * r.Ranges
	return complex(min(max(real(at), 0), side), min(max(imag(at), 0), side))
}

var contacts = []string{"none", "cat", "block"}

// contact names what Jean touches. A fleeing cat slips past.
func (r *room) contact() string {
	cat, block := r.fleeing == 0 && r.within(r.cat.at, contactRange), r.within(r.block, contactRange)
	switch {
	case cat && (!block || r.Scenario == "chase"):
		return "cat"
	case block:
		return "block"
	}
	return "none"
}

func (r *room) Show(p *arena.Panel) {
	p.Angle("heading", r.jean.heading)
	p.Speed("speed", r.jean.speed)
	p.Angle("cat_heading", r.cat.heading)
	p.Speed("cat_speed", r.cat.speed)
	p.Length("cat_distance", cmplx.Abs(r.cat.at-r.jean.at))
	p.Length("block_distance", cmplx.Abs(r.block-r.jean.at))
	p.Length("block_moved", r.moved)
	p.Symbol("contact", r.contact(), contacts)
}
