package learntest

import (
	"cmp"
	"math/rand/v2"
	"strconv"

	"github.com/piaget/piaget/experience"
)

// A Controller is a PID loop around a first-order process with a wandering load. Its log has the columns
// a, b and c: the output, the measurement and, unless that is Fixed at 50, the set point.
type Controller struct {
	// The gains are for a second.
	P, I, D float64
	// Filter is the share of the derivative part that stays from row to row.
	Filter float64
	// Direct makes the process answer the other way. Late has the output go by the row before.
	Direct, Late, Fixed, Ramping, DerivativeOnMeasurement bool
	// Limit, if not 0, is how far the output may be from 50. Position gives the controller an integral of its own.
	Limit    float64
	Position bool
	// Period is the seconds between rows, or 0 for one and no clock. Uneven has it vary by half.
	Period float64
	Uneven bool
	// Quiet takes most of the noise off the reading.
	Quiet bool
}

// Run returns a log of so many rows.
func (c Controller) Run(rows int, seed uint64) Log {
	names := []string{"a", "b", "c"}
	if c.Fixed {
		names = names[:2]
	}
	log, rng := Log{Layout: experience.Layout{Outputs: names, Numbers: names}}, rand.New(rand.NewPCG(seed, 0))
	sign, noise := 1.0, 0.1
	if c.Direct {
		sign = -1
	}
	if c.Quiet {
		noise = 0.005
	}
	level, aim, target, output := 50.0, 50.0, 50.0, 50.0
	var load, now, integral, derivative, lastSum, lastSlope float64
	last := [2]float64{50, 50}
	if c.DerivativeOnMeasurement {
		lastSlope = -50
	}
	for row := range rows {
		dt := cmp.Or(c.Period, 1)
		if c.Uneven {
			dt *= 0.5 + float64(rng.IntN(101))/100
		}
		if row%150 == 149 && !c.Fixed {
			aim = float64(40 + rng.IntN(21))
		}
		if c.Ramping {
			target = float64(int(100*(target+(aim-target)/30))) / 100
		} else {
			target = aim
		}
		now += dt
		load += rng.NormFloat64()/5 - load/100
		level += (50 + sign*(output-50) + load - level) / 8
		reading := float64(int(100*(level+noise*rng.NormFloat64()))) / 100
		seen := [2]float64{target, reading}
		if c.Late {
			seen, last = last, seen
		}
		err := seen[0] - seen[1]
		slope := err
		if c.DerivativeOnMeasurement {
			slope = -seen[1]
		}
		integral += c.I * err * dt
		derivative += (1 - c.Filter) * (c.D*(slope-lastSlope)/dt - derivative)
		sum := sign * (c.P*err + integral + derivative)
		output += sum - lastSum
		if c.Position {
			output = 50 + sum
		}
		if c.Limit > 0 {
			output = min(max(output, 50-c.Limit), 50+c.Limit)
		}
		lastSum, lastSlope = sum, slope
		step := experience.Step{Line: row + 1}
		for _, x := range []float64{output, reading, target}[:len(names)] {
			step.Outputs = append(step.Outputs, strconv.FormatFloat(x, 'f', 2, 64))
		}
		if c.Period > 0 {
			step.Time = experience.Time{Seconds: now, Clock: experience.Plain}
		}
		log.Steps = append(log.Steps, step)
	}
	return log
}
