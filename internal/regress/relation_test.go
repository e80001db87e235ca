package regress

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"testing"

	"github.com/piaget/piaget/experience"
	"github.com/piaget/piaget/internal/feature"
	"github.com/piaget/piaget/internal/numeric"
)

type xy struct{}

func (xy) ColumnName(column int) string  { return "xy"[column:][:1] }
func (xy) Spell(_ int, x float64) string { return numeric.Spell(x) }

func TestAProductIsWhatItsWordsSay(t *testing.T) {
	nan := math.NaN()
	series := feature.NewSeries([][]float64{{1, 2, 5, nan}, {4, 0, -2, 1}}, &experience.Table{Runs: []experience.Run{{To: 4}}})
	x, y := feature.Feature{}, feature.Feature{Column: 1}
	for words, c := range map[string]struct {
		product Product
		want    []float64
	}{
		"x":              {Plain(x), []float64{1, 2, 5, nan}},
		"(x + 1)":        {Product{{x, Linear, -1}}, []float64{2, 3, 6, nan}},
		"abs(x - 2)":     {Product{{x, Absolute, 2}}, []float64{1, 0, 3, nan}},
		"max(0, x - 2)":  {Product{{x, HingeAbove, 2}}, []float64{0, 0, 3, nan}},
		"max(0, 2 - x)":  {Product{{x, HingeBelow, 2}}, []float64{1, 0, 0, nan}},
		"[x < 2]":        {Product{{x, Step, 2}}, []float64{1, 0, 0, nan}},
		"[x = 2]":        {Product{{x, Indicator, 2}}, []float64{0, 1, 0, nan}},
		"x^2 * y":        {Product{{Feature: x}, {Feature: x}, {Feature: y}}, []float64{4, 0, -50, nan}},
		"x / y":          {Product{{Feature: x}, {y, Reciprocal, 0}}, []float64{0.25, nan, -2.5, nan}},
		"previous x * y": {Plain(y).Times(Factor{Feature: x.Earlier()}), []float64{nan, 0, -4, 5}},
	} {
		same := func(a, b float64) bool { return a == b || a != a && b != b }
		if got := c.product.Read(series, []int32{0, 1, 2, 3}); c.product.Words(xy{}) != words || !slices.EqualFunc(got, c.want, same) {
			t.Errorf("%s is %v, want %s and %v", c.product.Words(xy{}), got, words, c.want)
		}
		var stored Relation
		r := Relation{3, []Term{{c.product, 2}}}
		if text, _ := json.Marshal(r); json.Unmarshal(text, &stored) != nil || !reflect.DeepEqual(stored, r) {
			t.Errorf("%s comes back from %s as %v", words, text, stored)
		}
		for row, want := range c.want {
			if got := r.At(series, row); !same(got, 3+2*want) {
				t.Errorf("3 + 2 * %s is %v at row %d", words, got, row)
			}
		}
	}
}
