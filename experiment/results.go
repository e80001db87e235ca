package experiment

import (
	"encoding/json"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"runtime/debug"

	"github.com/piaget/piaget/experiment/curves"
)

// Results are an experiment's curves and what follows from them.
type Results struct {
	curves.Comparison
	Curves curves.Set `json:"-"`

	store *Store   // nil if the curves came from elsewhere
	shown []record // the first few replications, whose models the report shows
}

// Analyze returns the results of curves that were measured elsewhere.
func Analyze(set curves.Set, options curves.Options) (*Results, error) {
	comparison, err := curves.Compare(set.B, set.AB, options)
	if err != nil {
		return nil, err
	}
	return &Results{Comparison: comparison, Curves: set}, nil
}

// Results returns the experiment's results. No replication may be missing.
func (s *Store) Results() (*Results, error) {
	const mostShown = 8
	d := s.design
	var set curves.Set
	for i, c := range set.Conditions() {
		for _, trials := range d.testPoints(d.conditionTasks()[i]) {
			c.Trials = append(c.Trials, float64(trials))
		}
	}
	var shown []record
	for number := 1; number <= d.Replications; number++ {
		r, err := s.load(number)
		if err != nil {
			return nil, err
		}
		for i, c := range set.Conditions() {
			c.Scores = append(c.Scores, r.Courses[i].Scores)
		}
		if number <= mostShown {
			shown = append(shown, r)
		}
	}
	results, err := Analyze(set, curves.Options{HigherIsBetter: measures[d.Score].higherIsBetter, TwoTailed: d.TwoTailed, Seed: uint64(d.Seed)})
	if err == nil {
		results.store, results.shown = s, shown
	}
	return results, err
}

// outputs make the files of [Results.Write].
var outputs = []struct {
	name   string
	render func(*Results) ([]byte, error)
}{
	{"curves.csv", func(r *Results) ([]byte, error) { return r.Curves.CSV(), nil }},
	{"curves.svg", func(r *Results) ([]byte, error) { return r.plot().SVG() }},
	{"curves.png", func(r *Results) ([]byte, error) { return r.plot().PNG() }},
	{"report.html", func(r *Results) ([]byte, error) { return r.page().HTML() }},
	{"results.json", (*Results).json},
}

// Write puts curves.csv, curves.svg, curves.png, report.html and results.json in a folder, in place
// of any that are there.
func (r *Results) Write(dir string) (err error) {
	files := make([][]byte, len(outputs))
	for i, output := range outputs {
		if files[i], err = output.render(r); err != nil {
			return err
		}
	}
	// The old files all go first, so that a kill cannot leave them among new ones.
	for _, output := range outputs {
		if err := os.Remove(filepath.Join(dir, output.name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
	}
	for i, output := range outputs {
		if err := writeFile(filepath.Join(dir, output.name), files[i]); err != nil {
			return err
		}
	}
	return nil
}

func (r *Results) json() ([]byte, error) {
	file := struct {
		Format int `json:"format"`
		curves.Comparison
		AreasB      []float64 `json:"areas_b"`
		AreasAB     []float64 `json:"areas_ab"`
		Design      *Design   `json:"design,omitempty"`
		Fingerprint string    `json:"fingerprint,omitempty"`
		Program     string    `json:"program"`
		Build       string    `json:"program_sha256,omitempty"`
	}{Format: storeFormat, Comparison: r.Comparison, AreasB: r.Curves.B.Areas(), AreasAB: r.Curves.AB.Areas(), Program: program()}
	if s := r.store; s != nil {
		file.Design, file.Fingerprint, file.Build = &s.design, s.fingerprint, s.build
	}
	text, err := json.MarshalIndent(file, "", "  ")
	return append(text, '\n'), err
}

// program names the running program and its platform, on which rounding can depend.
func program() string {
	platform := runtime.Version() + " " + runtime.GOOS + "/" + runtime.GOARCH
	if build, ok := debug.ReadBuildInfo(); ok {
		return build.Main.Path + " " + build.Main.Version + ", " + platform
	}
	return platform
}
