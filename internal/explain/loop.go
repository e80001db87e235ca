package explain

// Control loops in an engineer's terms.

import (
	"math"

	"github.com/piaget/piaget/internal/measure"
	"github.com/piaget/piaget/internal/numeric"
	"github.com/piaget/piaget/rule"
)

// Loops words each invariant that is a loop.
func (w Wording) Loops() (loops []rule.Loop) {
	if w.Laws == nil {
		return nil
	}
	for _, law := range w.Laws.Invariants {
		if law.Loop != nil {
			loops = append(loops, w.loop(law.Column, law.Loop))
		}
	}
	return loops
}

func (w Wording) loop(column int, l *measure.Loop) rule.Loop {
	worded := rule.Loop{
		Column: w.ColumnName(column), Measurement: w.ColumnName(l.Measurement), Reverse: l.P.Value > 0,
		Filter: l.Filter, Lag: l.Lag, Low: l.Low, High: l.High, Form: string(l.Form), Support: l.Support, Explained: numeric.Round(l.Explained, 1e-4),
	}
	if l.SetPoint >= 0 {
		worded.SetPoint = w.ColumnName(l.SetPoint)
	} else {
		worded.Target = new(l.Target)
	}
	// A gain is by the clock if rows come at even times, or the loop was seen to allow for uneven ones.
	period := w.Laws.Clock.Step * float64(numeric.Count(w.Laws.Clock.Regular))
	add := func(part string, g measure.Gain, toSeconds float64) {
		size := math.Abs(g.Value)
		gain := rule.Gain{Part: part, PerRow: size, Doubt: numeric.Nearby(g.Doubt/size, g.Doubt/size/10), OnMeasurement: g.OnMeasurement}
		if toSeconds > 0 && numeric.Finite(toSeconds) {
			gain.PerSecond = numeric.Nearby(size*toSeconds, size*toSeconds/2000)
		}
		worded.Gains = append(worded.Gains, gain)
	}
	add("proportional", l.P, 1)
	add("integral", l.I, 1/period)
	if l.Integrates {
		worded.Gains[1].PerRow, worded.Gains[1].PerSecond = 0, math.Abs(l.I.Value)
	}
	if l.D.Value != 0 {
		add("derivative", l.D, period)
	}
	return worded
}
