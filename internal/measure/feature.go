package measure

// The features that rules over numbers may read. A new kind is read in [Series.at] and [Series.read], offered
// to a search in study.go or cause.go, allowed for rounding in rounding.go, and worded in explain.Wording.Reads.
// A [Follower] keeps only the rows that lags ask for.

// A Feature is a number that can be read at any row.
type Feature struct {
	Kind   Kind `json:"kind,omitempty"`
	Column int  `json:"column"`
	// Lag is how many rows earlier it is read.
	Lag int `json:"lag,omitempty"`
	// Other and Is complete some kinds.
	Other int     `json:"other,omitempty"`
	Is    float64 `json:"is,omitempty"`
}

// A Kind is what a feature reads of its column.
type Kind int

// The kinds of feature.
const (
	Value      Kind = iota
	Change          // since the row before
	Difference      // the value less that of column Other
	Age             // the rows for which it has had its value
	RunTime         // of those rows, the ones at which column Other was Is
	Expected        // the value that its control makes likeliest
	Product         // the value times that of column Other
	Ratio           // the value over that of column Other
	kinds           // their number
)

// Timer reports whether the feature counts rows.
func (g Feature) Timer() bool { return g.Kind == Age || g.Kind == RunTime }

// Paired reports whether the feature combines the values of its Column and the Other.
func (g Feature) Paired() bool { return g.Kind == Difference || g.Kind == Product || g.Kind == Ratio }

// earlier returns the feature as it is read a row before.
func (g Feature) earlier() Feature {
	g.Lag++
	return g
}

// longestLag is the furthest that a feature looks back.
const longestLag = 32
