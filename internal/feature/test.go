package feature

// A Test compares a feature with a threshold, or with one of its values.
type Test struct {
	Feature
	Op        Op      `json:"op"`
	Threshold float64 `json:"threshold"`
	// Margin is how far off a threshold between two relations may be.
	Margin float64 `json:"margin,omitempty"`
}

// An Op is a comparison.
type Op string

// The comparisons.
const (
	Below   Op = "<"
	AtMost  Op = "<="
	Above   Op = ">"
	AtLeast Op = ">="
	Is      Op = "="
	IsNot   Op = "!="
)

var opposites = map[Op]Op{Below: AtLeast, AtLeast: Below, Above: AtMost, AtMost: Above, Is: IsNot, IsNot: Is}

// Not returns the opposite test. A missing value passes neither.
func (t Test) Not() Test {
	t.Op = opposites[t.Op]
	return t
}

// Compares reports whether the test has a threshold, and not a value.
func (t Test) Compares() bool { return t.Op != Is && t.Op != IsNot }

// Rising reports whether the test is passed by values above its threshold.
func (t Test) Rising() bool { return t.Op == Above || t.Op == AtLeast }

// Passes reports whether a value of the feature passes the test.
func (t *Test) Passes(x float64) bool {
	switch t.Op {
	case Is:
		return x == t.Threshold
	case Below:
		return x < t.Threshold
	case AtMost:
		return x <= t.Threshold
	case Above:
		return x > t.Threshold
	case AtLeast:
		return x >= t.Threshold
	}
	return known(x) && x != t.Threshold
}

// Passes reports whether a row passes all of some tests.
func (s *Series) Passes(row int, tests []Test) bool {
	for i := range tests {
		if !tests[i].Passes(s.At(tests[i].Feature, row)) {
			return false
		}
	}
	return true
}

// Valid reports whether a decoded test compares in a known way.
func (t Test) Valid() bool { return opposites[t.Op] != "" }

// Passing returns those of some rows that pass all of some tests.
func (s *Series) Passing(rows []int32, tests ...Test) []int32 {
	kept := make([]int32, 0, len(rows))
	for _, row := range rows {
		if s.Passes(int(row), tests) {
			kept = append(kept, row)
		}
	}
	return kept
}
