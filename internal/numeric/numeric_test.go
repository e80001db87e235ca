package numeric

import (
	"math"
	"math/rand/v2"
	"strconv"
	"testing"
)

func TestANumberIsSpeltOneWay(t *testing.T) {
	for text, want := range map[string]string{
		"1.50": "1.5", "-0": "0", "2e6": "2000000", "0.000001": "0.000001", "0.0000001": "1e-07", "1000000000000000": "1e+15",
		"": "", "on": "", "NaN": "", "-Inf": "", "1e999": "",
	} {
		if got := Spell(Parse(text)); got != want {
			t.Errorf("%q is spelt %q, want %q", text, got, want)
		}
	}
}

func TestTheLeadingPlaceIsThatOfTheFirstDigit(t *testing.T) {
	for place := -300; place <= 300; place++ {
		for _, digits := range []float64{1.000000001, 1.5, 2, 5, 8, 9.99999} {
			if got := leadingPlace(digits * math.Pow10(place)); got != place {
				t.Fatalf("%ve%d leads at %d", digits, place, got)
			}
		}
	}
}

func TestShortDecimalsAreReadAsTheLibraryReadsThem(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range 200_000 {
		text := make([]byte, rng.IntN(19))
		for i := range text {
			text[i] = "01234567890123456789.-"[rng.IntN(22)]
		}
		want, err := strconv.ParseFloat(string(text), 64)
		if err != nil {
			want = math.NaN()
		}
		if got := Parse(string(text)); math.Float64bits(got) != math.Float64bits(want) {
			t.Fatalf("%q is read as %v", text, got)
		}
	}
}
