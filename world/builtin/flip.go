package builtin

import (
	"github.com/piaget/piaget/world"
	"github.com/piaget/piaget/world/mealy"
)

const (
	calmPaper   = `Perotto, Buisson and Alvares, "Constructivist Anticipatory Learning Mechanism (CALM)", 2007`
	flipSensors = "output is 1 when the side changed, and 0 otherwise. The side itself is hidden."
)

var flipDescription = world.Description{
	Actions: "l and r go to the left and the right side; u stays. It starts on the left.",
	Sensors: flipSensors,
	Source:  calmPaper + ", section 7.",
}

// Flip returns the machine behind the world "flip".
func Flip() mealy.Machine {
	const left, right = 0, 1
	return mealy.Machine{Start: left, States: []mealy.State{
		left:  {"l": stay(left), "r": cross(right), "u": stay(left)},
		right: {"l": cross(left), "r": stay(right), "u": stay(right)},
	}}
}

var hyperFlipDescription = world.Description{
	Actions: "l and r go to the left and the right side; u changes row. It starts at the top left.",
	Sensors: flipSensors + " The row never shows.",
	Source:  "Perotto, in Constructivist Foundations, 2013.",
}

// HyperFlip returns the machine behind the world "hyper-flip". Its row never shows in the output,
// so its four states are equivalent to the two of [Flip].
func HyperFlip() mealy.Machine {
	const topLeft, topRight, bottomLeft, bottomRight = 0, 1, 2, 3
	return mealy.Machine{Start: topLeft, States: []mealy.State{
		topLeft:     {"l": stay(topLeft), "r": cross(topRight), "u": stay(bottomLeft)},
		topRight:    {"l": cross(topLeft), "r": stay(topRight), "u": stay(bottomRight)},
		bottomLeft:  {"l": stay(bottomLeft), "r": cross(bottomRight), "u": stay(topLeft)},
		bottomRight: {"l": cross(bottomLeft), "r": stay(bottomRight), "u": stay(topRight)},
	}}
}

// stay is a move to a state on the same side, and cross to one on the other.
func stay(next int) mealy.Transition  { return mealy.Transition{Output: "0", Next: next} }
func cross(next int) mealy.Transition { return mealy.Transition{Output: "1", Next: next} }
