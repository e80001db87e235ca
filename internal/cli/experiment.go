package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"math"
	"os"
	"os/signal"
	"path/filepath"
	"strconv"
	"strings"
	"sync/atomic"
	"syscall"

	"github.com/spf13/cobra"

	"github.com/piaget/piaget/experiment"
	"github.com/piaget/piaget/internal/slurm"
)

func experimentCommand(c *console) *cobra.Command {
	e := &experimenting{console: c}
	cmd := &cobra.Command{
		Use:   "experiment NAME|FILE.toml -o DIR",
		Short: "Measure whether learning one task helps with another",
		Long: `Measure whether learning task A helps with task B. NAME is jean-1, jean-2 or jean-3, the
experiments of the Jean paper. A file needs only the two worlds; these are its keys and defaults:

  title = ""
  agent = "gist"       # or "schemas", "control" or "random", which is the default with no goal
  score = "time"       # or "won" or "reward"; for schemas or random, "wrong"
  setting = "default"  # or "paper"
  limit = 1000         # the most steps in a trial, and the time that a lost one counts
  replications = 8
  test_every = 20
  test_trials = 10
  seed = 0
  two_tailed = false
  [a]                  # and likewise [b]
  world = "squad"      # as for "piaget run"
  goal = ""
  trials = 300

The schemas and random agents also take noise, max_hidden and memory. A table [published] with
ratio, p, low and high is shown beside the results.

DIR gets report.html, results.json, curves.csv, curves.svg and curves.png. Each replication is
stored there as it ends, so the same command resumes a run that was killed.`,
		Example: `  piaget experiment jean-1 -o jean-1
  piaget experiment jean-2 --setting paper -o jean-2-paper
  piaget experiment mine.toml --replications 500 -o /shared/mine --slurm --sbatch=--time=10`,
		Args: arguments(1, 1),
		RunE: e.run,
	}
	flags := cmd.Flags()
	flags.SortFlags = false
	flags.StringVarP(&e.dir, "output", "o", "", "keep the replications and results in `DIR`")
	flags.StringVar(&e.setting, "setting", "", "use the setting `NAME`, default or paper, in place of the experiment's")
	flags.IntVar(&e.replications, "replications", 0, "run `N` replications in place of the experiment's number")
	flags.Int64Var(&e.seed, "seed", 0, "use the seed `N` in place of the experiment's")
	flags.BoolVar(&e.slurm, "slurm", false, "run the replications as a Slurm job array; its nodes must share DIR and this program")
	flags.StringArrayVar(&e.sbatch, "sbatch", nil, "pass `FLAG` to sbatch, as in --sbatch=--partition=short; may be repeated")
	addSpreadsheetFlag(cmd) // curves.csv has only numbers and fixed names, so it is both safe and exact
	return cmd
}

// An experimenting is one use of experiment.
type experimenting struct {
	*console
	dir, setting string
	replications int
	seed         int64
	slurm        bool
	sbatch       []string
}

func (e *experimenting) run(cmd *cobra.Command, args []string) error {
	if err := e.checkFlags(args[0]); err != nil {
		return err
	}
	design, err := experiment.Load(args[0])
	if err != nil {
		return err
	}
	design.Setting = cmp.Or(e.setting, design.Setting)
	if cmd.Flags().Changed("replications") {
		design.Replications = e.replications
	}
	if cmd.Flags().Changed("seed") {
		design.Seed = e.seed
	}
	store, err := experiment.Open(e.dir, design)
	if _, inFolder := err.(*fs.PathError); inFolder {
		return err
	} else if err != nil {
		return fmt.Errorf("%s: %w", args[0], err)
	}
	if store.Others() > 0 {
		e.say("note: %s also holds replications of another experiment or build of piaget; they are kept, and not used", e.dir)
	}
	if err := e.fill(cmd, store, design.Replications); err != nil {
		return fmt.Errorf("%w\n%d of %d replications are stored; the same command runs the rest", err, design.Replications-len(store.Missing()), design.Replications)
	}
	results, err := store.Results()
	if err != nil {
		return err
	}
	return e.publish(results, e.dir)
}

var errNoFolder = errors.New("-o takes a folder, and - is none; give a folder's name")

func (e *experimenting) checkFlags(name string) error {
	for _, flag := range e.sbatch {
		if !strings.HasPrefix(flag, "-") { // sbatch would take it for the script
			return fmt.Errorf("--sbatch %q is not a flag; join a flag to its value, as in --sbatch=--time=10", flag)
		}
	}
	switch {
	case strings.EqualFold(filepath.Ext(name), ".csv"):
		return fmt.Errorf("%s is not an experiment; for the statistics of learning curves, use `piaget curves`", name)
	case e.dir == "":
		return errors.New("an experiment needs a folder for its results; add -o DIR")
	case e.dir == standardInput:
		return errNoFolder
	case e.sbatch != nil && !e.slurm:
		return errors.New("--sbatch is for runs on Slurm; add --slurm")
	}
	return nil
}

// fill runs the replications that the store lacks.
func (e *experimenting) fill(cmd *cobra.Command, store *experiment.Store, all int) (err error) {
	missing := store.Missing()
	if len(missing) < all {
		e.say("%d of %d replications were already stored", all-len(missing), all)
	}
	if len(missing) == 0 {
		return nil
	}
	ctx, stop := signal.NotifyContext(cmd.Context(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	context.AfterFunc(ctx, stop) // a second interrupt kills
	if e.slurm {
		var program string
		if program, err = os.Executable(); err == nil {
			err = slurm.Job{Dir: store.Dir(), Command: []string{program, "replicate", store.Dir()}, Missing: store.Missing, Flags: e.sbatch, Say: e.say}.Run(ctx)
		}
	} else {
		var stored atomic.Int64
		stored.Store(int64(all - len(missing)))
		defer e.showProgress(func() string { return fmt.Sprintf("replications: %d of %d", stored.Load(), all) })()
		err = store.Run(ctx, missing, func() { stored.Add(1) })
	}
	if errors.Is(err, context.Canceled) {
		return errors.New("interrupted")
	}
	return err
}

// publish writes the results to a folder, unless that is "", and prints them.
func (c *console) publish(results *experiment.Results, dir string) error {
	if dir != "" {
		if err := results.Write(dir); err != nil {
			return err
		}
		defer c.say("the report is %s", filepath.Join(dir, "report.html"))
	}
	c.print(results.String())
	return nil
}

// replicateCommand is what each task of a job array runs.
func replicateCommand() *cobra.Command {
	return &cobra.Command{
		Use:    "replicate STORE NUMBER...",
		Hidden: true,
		Args:   arguments(2, math.MaxInt),
		RunE: func(cmd *cobra.Command, args []string) error {
			var numbers []int
			for _, arg := range args[1:] {
				number, err := strconv.Atoi(arg)
				if err != nil || number < 1 {
					return fmt.Errorf("%q is not a replication's number", arg)
				}
				numbers = append(numbers, number)
			}
			store, err := experiment.Join(args[0])
			if err != nil {
				return err
			}
			return store.Run(cmd.Context(), numbers, nil)
		},
	}
}
