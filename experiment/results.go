package experiment

import (
	"encoding/json"
	"errors"
	"fmt"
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
	results, err := Analyze(set, curves.Options{HigherIsBetter: scorers[d.Score].higherIsBetter, TwoTailed: d.TwoTailed, Seed: uint64(d.Seed)})
	if err == nil {
		results.store, results.shown = s, shown
	}
	return results, err
}

const resultsName = "results.json"

// outputs make the files of [Results.Write].
var outputs = []struct {
	name   string
	render func(*Results) ([]byte, error)
}{
	{"curves.csv", func(r *Results) ([]byte, error) { return r.Curves.CSV(), nil }},
	{"curves.svg", func(r *Results) ([]byte, error) { return r.plot().SVG() }},
	{"curves.png", func(r *Results) ([]byte, error) { return r.plot().PNG() }},
	{"report.html", func(r *Results) ([]byte, error) { return r.page().HTML() }},
	{resultsName, (*Results).json},
}

// Write puts curves.csv, curves.svg, curves.png, report.html and results.json in a folder, in place
// of earlier ones. It replaces no file from another program, and curves from elsewhere replace no
// experiment's results.
func (r *Results) Write(dir string) (err error) {
	if err := checkFolder(dir, r.store != nil); err != nil {
		return err
	}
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

// checkFolder refuses a folder in which the outputs would replace what cannot be made again.
func checkFolder(dir string, forStore bool) error {
	if stores, _ := fs.Glob(os.DirFS(dir), storesName+"/*/"+designName); len(stores) > 0 {
		if forStore {
			return nil
		}
		return fmt.Errorf("%s holds an experiment, whose results would be replaced; choose another folder", dir)
	}
	var earlier struct {
		Format  int
		Program string
	}
	if text, err := os.ReadFile(filepath.Join(dir, resultsName)); err == nil && json.Unmarshal(text, &earlier) == nil && earlier.Format > 0 && earlier.Program != "" {
		return nil
	}
	for _, output := range outputs {
		path := filepath.Join(dir, output.name)
		if _, err := os.Lstat(path); err == nil {
			return fmt.Errorf("%s would be replaced, and is not among piaget's results; move it, or choose another folder", path)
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
		file.Design = &s.design
		file.Fingerprint = s.fingerprint
		file.Build = s.build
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
