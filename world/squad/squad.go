// Package squad is the tactical world of section 6 of the Jean paper: a squad must reach and defeat
// a smaller, faster opponent that flees if it sees the squad coming. docs/worlds.md gives the rules.
package squad

import (
	"math"
	"math/cmplx"
	"math/rand/v2"

	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/internal/arena"
)

// Lengths are in metres, speeds in metres a second, and times in ticks of a second.
const (
	trialTicks = 600
	nerveTicks = 15 // from sighting to flight

	contactRange = 100
	firingRange  = 200
	visualRange  = 250
	forgetRange  = 400

	runSpeed     = 4
	lateralSpeed = 2
	crawlSpeed   = 1
	fleeSpeed    = 5

	contactHits = 0.05 // for each soldier and tick
	distantHits = 0.002

	mountainRadius = 50
)

// Open returns the world for a list of settings, such as "scenario=far,irrelevant=20".
func Open(list string) (world.World, error) {
	settings, err := arena.Parse(list, "mixed", "near", "far", "mountain")
	if err != nil {
		return nil, err
	}
	return arena.New(world.Spec{
		Effectors: []world.Effector{{Name: world.Action, Values: []string{"run", "crawl", "move-lateral", "stop-and-fire"}}},
		Goal:      "opponent_strength == 0",
		Description: world.Description{
			Actions: "run and crawl head for the opponent, move-lateral goes at right angles to that, and stop-and-fire keeps the posture.",
			Sensors: "Where the opponent is, how both sides move, how strong they are, and whether there is line of sight and incoming fire. Whether the squad has been sighted is hidden.",
			Source:  arena.Source + ", section 6. The ranges are the paper's; speeds, hit rates and the opponent's nerve are ours.",
		},
	}, &battle{Settings: settings}, trialTicks, settings), nil
}

// A force is one side. Places on the plane are complex numbers.
type force struct {
	at             complex128
	speed, heading float64
	strength       int
}

func (f *force) move(speed, heading float64) {
	f.at += cmplx.Rect(speed, heading)
	f.speed, f.heading = speed, heading
}

type battle struct {
	arena.Settings
	rng             *rand.Rand
	squad, opponent force
	mountain        complex128

	crawling, fired, underFire bool
	sighted                    int // ticks since the sighting, counting its own, or 0
}

func (b *battle) Start(rng *rand.Rand) {
	*b = battle{Settings: b.Settings, rng: rng}
	distance := 110 + 40*rng.Float64()
	if coin := rng.IntN(2) == 0; b.Scenario == "far" || b.Scenario != "near" && coin {
		distance = 300 + 200*rng.Float64()
	}
	angle := func() float64 { return 2 * math.Pi * rng.Float64() }
	bearing := angle()
	b.squad = force{heading: angle(), strength: 7 + rng.IntN(4)}
	b.opponent = force{at: cmplx.Rect(distance*b.Ranges, bearing), heading: angle(), strength: 1 + rng.IntN(3)}
	aside := (4*rng.Float64() - 2) * mountainRadius * b.Ranges // within one radius half the time
	b.mountain = b.opponent.at/2 + cmplx.Rect(aside, bearing+math.Pi/2)
}

// Tick lets the squad take its posture, the opponent look, both fire, and both move, in that order.
func (b *battle) Tick(action []string) (won, lost bool) {
	firing := action[0] == "stop-and-fire"
	if !firing {
		b.crawling = action[0] == "crawl"
	}
	b.fired = b.fired || firing
	distance, bearing := cmplx.Polar(b.opponent.at - b.squad.at)
	unscaled, visible := distance/b.Ranges, b.lineOfSight()
	b.look(unscaled, visible)
	b.exchangeFire(unscaled, visible, firing)

	switch action[0] {
	case "run":
		b.squad.move(min(runSpeed*b.Speeds, distance), bearing)
	case "crawl":
		b.squad.move(min(crawlSpeed*b.Speeds, distance), bearing)
	case "move-lateral":
		b.squad.move(lateralSpeed*b.Speeds, bearing+math.Pi/2)
	default:
		b.squad.speed = 0
	}
	b.opponent.speed = 0
	if b.sighted > nerveTicks && unscaled > contactRange && b.opponent.strength > 0 {
		b.opponent.move(fleeSpeed*b.Speeds, bearing)
	}
	return b.opponent.strength == 0, b.squad.strength == 0 && b.opponent.strength > 0
}

func (b *battle) look(distance float64, visible bool) {
	switch {
	case distance >= forgetRange:
		b.sighted, b.fired = 0, false
	case b.sighted > 0:
		b.sighted++
	case visible && (distance <= contactRange || distance <= visualRange && !b.crawling || b.fired):
		b.sighted = 1
	}
}

func (b *battle) exchangeFire(distance float64, visible, firing bool) {
	chance := distantHits
	if distance <= contactRange {
		chance = contactHits
	}
	inRange := visible && distance <= firingRange
	b.underFire = inRange && b.sighted > 0
	shooters := b.opponent.strength // both sides fire at once
	if inRange && firing {
		b.shoot(b.squad.strength, &b.opponent, chance)
	}
	if b.underFire {
		b.shoot(shooters, &b.squad, chance)
	}
}

func (b *battle) shoot(soldiers int, target *force, chance float64) {
	for range soldiers {
		if b.rng.Float64() < chance {
			target.strength = max(target.strength-1, 0)
		}
	}
}

// lineOfSight reports whether the segment between the forces stays clear of the mountain.
func (b *battle) lineOfSight() bool {
	line := b.opponent.at - b.squad.at
	if b.Scenario != "mountain" || line == 0 {
		return true
	}
	along := min(max(real((b.mountain-b.squad.at)/line), 0), 1)
	return cmplx.Abs(b.squad.at+line*complex(along, 0)-b.mountain) > mountainRadius*b.Ranges
}

func (b *battle) Show(p *arena.Panel) {
	distance, bearing := cmplx.Polar(b.opponent.at - b.squad.at)
	p.Length("distance", distance)
	p.Angle("bearing", bearing)
	p.Speed("speed", b.squad.speed)
	p.Angle("heading", b.squad.heading)
	p.Speed("opponent_speed", b.opponent.speed)
	p.Angle("opponent_heading", b.opponent.heading)
	p.Number("strength", float64(b.squad.strength))
	p.Number("opponent_strength", float64(b.opponent.strength))
	p.Flag("line_of_sight", b.lineOfSight())
	p.Flag("under_fire", b.underFire)
}
