package arena

import (
	"math"
	"strconv"

	"github.com/piaget/piaget/world"
)

const (
	metric   = "metric"   // metres, metres a second, radians
	imperial = "imperial" // feet, miles an hour, degrees

	feetPerMetre        = 1 / 0.3048
	milesAnHourPerSpeed = 3600 / 1609.344
	degreesPerRadian    = 180 / math.Pi
)

// Length returns so many metres in the arena's units.
func (s Settings) Length(metres float64) float64 {
	if s.Units == imperial {
		return metres * feetPerMetre
	}
	return metres
}

// Speed returns so many metres a second in the arena's units.
func (s Settings) Speed(metresASecond float64) float64 {
	if s.Units == imperial {
		return metresASecond * milesAnHourPerSpeed
	}
	return metresASecond
}

// A Panel takes the sensors' readings in metric units, and spells them in the arena's.
type Panel struct {
	imperial   bool
	describing bool
	sensors    []world.Sensor // if describing
	text       []byte         // all values, end to end
	ends       []int
}

// Length shows a length in metres.
func (p *Panel) Length(name string, x float64) { p.convert(name, x, feetPerMetre) }

// Speed shows a speed in metres a second.
func (p *Panel) Speed(name string, x float64) { p.convert(name, x, milesAnHourPerSpeed) }

// Angle shows an angle in radians, within half a turn of zero.
func (p *Panel) Angle(name string, x float64) {
	p.convert(name, math.Remainder(x, 2*math.Pi), degreesPerRadian)
}

func (p *Panel) convert(name string, x, toImperial float64) {
	if p.imperial {
		x *= toImperial
	}
	p.Number(name, x)
}

// Number shows a number that has no unit, to two decimals.
func (p *Panel) Number(name string, x float64) {
	p.text = strconv.AppendFloat(p.text, math.Round(100*x)/100+0, 'f', -1, 64) // adding 0 turns -0 into 0
	p.end(world.Sensor{Name: name, Number: true})
}

// Flag shows yes or no.
func (p *Panel) Flag(name string, on bool) {
	if on {
		p.Symbol(name, "yes", noAndYes)
	} else {
		p.Symbol(name, "no", noAndYes)
	}
}

var noAndYes = []string{"no", "yes"}

// Symbol shows one of some values.
func (p *Panel) Symbol(name, value string, values []string) {
	p.text = append(p.text, value...)
	p.end(world.Sensor{Name: name, Values: values})
}

func (p *Panel) end(sensor world.Sensor) {
	p.ends = append(p.ends, len(p.text))
	if p.describing {
		p.sensors = append(p.sensors, sensor)
	}
}

func (p *Panel) values() []string {
	values := make([]string, len(p.ends))
	text := string(p.text)
	from := 0
	for i, to := range p.ends {
		values[i], from = text[from:to], to
	}
	return values
}
