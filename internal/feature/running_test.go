package feature

import (
	"math"
	"testing"
	"time"

	"github.com/piaget/piaget/experience"
)

func TestRunningFeaturesLearnAWorkingWeekInLocalTime(t *testing.T) {
	const hours = 3 * 7 * 24
	load := func(at time.Time) float64 {
		if at.Weekday() == time.Saturday || at.Weekday() == time.Sunday {
			return float64(at.Hour())
		}
		return float64(100 + at.Hour()*at.Hour())
	}
	start := time.Date(2024, 1, 3, 0, 0, 0, 0, time.FixedZone("", -5*60*60))
	table, values := experience.NewTable(nil, []experience.Run{{To: hours, Starts: true}}), []float64(nil)
	for hour := range hours {
		at := start.Add(time.Duration(hour) * time.Hour)
		table.Times, values = append(table.Times, experience.At(at)), append(values, load(at))
	}
	s := NewSeries([][]float64{values}, table)
	for row := hours - 7*24; row < hours; row++ {
		change := values[row] - values[row-1]
		for g, want := range map[Feature]float64{{Kind: Shortfall, Is: 2}: change, {Kind: Shortfall, Is: 7}: change, {Kind: UsualChange, Is: 7}: change, {Kind: Anomaly, Is: 2}: 0} {
			if got := s.At(g, row); math.Abs(got-want) > 1e-6 {
				t.Fatalf("%+v at %v is %v, want %v", g, s.Time(row), got, want)
			}
		}
	}
}
