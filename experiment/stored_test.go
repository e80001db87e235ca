package experiment

import (
	"bytes"
	"encoding/json"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"testing"
)

// The folders in testdata were written by the first release.
func TestFoldersOfTheFirstReleaseOpenAndResume(t *testing.T) {
	for _, name := range []string{"rules", "gist"} {
		t.Run(name, func(t *testing.T) {
			dir := t.TempDir()
			if err := os.CopyFS(dir, os.DirFS(filepath.Join("testdata", name))); err != nil {
				t.Fatal(err)
			}
			old := must(filepath.Glob(filepath.Join(dir, storesName, "*")))[0]
			design := must(Load(filepath.Join(old, designName)))
			curves := must(os.ReadFile(filepath.Join(dir, "curves.csv")))

			// This build keeps them, and mixes none of them with its own.
			if s := must(Open(dir, design)); s.Others() != 1 || len(s.Missing()) != 2 {
				t.Errorf("there are %d other stores, and %v are missing", s.Others(), s.Missing())
			}

			// But for the build, the fingerprint and the records are as they were.
			var results struct {
				Build string `json:"program_sha256"`
			}
			if err := json.Unmarshal(must(os.ReadFile(filepath.Join(dir, resultsName))), &results); err != nil {
				t.Fatal(err)
			}
			own := buildHash
			defer func() { buildHash = own }()
			buildHash = func() (string, error) { return results.Build, nil }
			s := must(Join(old))
			if got := must(s.Results()).Curves.CSV(); !bytes.Equal(got, curves) {
				t.Errorf("the curves are now\n%s", got)
			}
			if lost := lostFrom(must(os.ReadFile(s.path(1))), must(json.Marshal(must(s.load(1))))); lost != "" {
				t.Errorf("a record loses %s", lost)
			}
			design.Replications++
			if missing := must(Open(dir, design)).Missing(); !slices.Equal(missing, []int{3}) {
				t.Errorf("%v are missing", missing)
			}
			if err := finish(t, dir, design).Write(dir); err != nil {
				t.Error(err)
			}
		})
	}
}

// lostFrom returns the path of a value in some JSON that other JSON lacks, or "".
func lostFrom(before, after json.RawMessage) string {
	var beforeFields, afterFields map[string]json.RawMessage
	if json.Unmarshal(before, &beforeFields) == nil && json.Unmarshal(after, &afterFields) == nil {
		for key, value := range beforeFields {
			if lost := lostFrom(value, afterFields[key]); lost != "" {
				return "/" + key + lost
			}
		}
		return ""
	}
	var beforeItems, afterItems []json.RawMessage
	if json.Unmarshal(before, &beforeItems) == nil && json.Unmarshal(after, &afterItems) == nil && len(beforeItems) == len(afterItems) {
		for i := range beforeItems {
			if lost := lostFrom(beforeItems[i], afterItems[i]); lost != "" {
				return lost
			}
		}
		return ""
	}
	if !reflect.DeepEqual(before, after) {
		return " = " + string(before)
	}
	return ""
}
