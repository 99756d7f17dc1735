package mirror

import (
	"context"
	"flag"
	"math/rand/v2"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

var (
	soakSyncs = flag.Int("soak", 0, "how many troubled syncs the soak runs; 0 skips it")
	soakSeed  = flag.Uint64("soak-seed", 1, "the seed of the soak's world, changes and faults")
)

// soak plays a history against the built program, where a kill leaves no time to tidy up.
type soak struct {
	*history
	program string
	dice    *rand.Rand
}

// run gives the exit code of one sync, which is -1 if it was killed.
func (s *soak) run(ctx context.Context, faults fakehub.Faults, flags ...string) (code int, output []byte) {
	s.hub.ResetStats()
	s.hub.SetFaults(faults)
	flags = append(flags, "--with", strings.Join(OptionalStreams(), ","))
	command := exec.CommandContext(ctx, s.program, append([]string{"sync", "acme", "--api-url", s.hub.URL, "--db", s.warehouse.Path()}, flags...)...)
	command.Dir = filepath.Dir(s.warehouse.Path())
	command.Env = []string{"GH_TOKEN=test-token", "TMPDIR=" + command.Dir}
	output, err := command.CombinedOutput()
	if command.ProcessState == nil {
		s.t.Fatal(err)
	}
	return command.ProcessState.ExitCode(), output
}

// faultySync also meets a change under way. It returns the number of faults.
func (s *soak) faultySync() int {
	changeAt := 1 + s.dice.IntN(8)
	faults := fakehub.Faults{Rate: 0.2, Seed: s.dice.Uint64(), OnRequest: func(request fakehub.Request) {
		if request.Number == changeAt {
			s.change(2)
		}
	}}
	s.addListingFaults(&faults)
	s.addRowFaults(&faults)
	code, output := s.run(s.t.Context(), faults)
	// A sync may end with gaps (3), or take two stray 401s in a row for a bad token (4).
	if !slices.Contains([]int{0, 3, 4}, code) {
		s.t.Fatalf("exit code %d:\n%s", code, output)
	}
	s.t.Logf("faulty sync: exit code %d, %+v", code, s.hub.Stats())
	return s.hub.Stats().Faults
}

// addRowFaults nulls some members, comments and events, and breaks a few timelines. Now and then it takes a permission or closedAt away.
func (s *soak) addRowFaults(faults *fakehub.Faults) {
	faults.ContentsForbidden, faults.NoClosedAt = s.dice.IntN(5) == 0, s.dice.IntN(3) == 0
	faults.DeploymentsForbidden, faults.ActionsForbidden, faults.ChecksForbidden = s.dice.IntN(5) == 0, s.dice.IntN(5) == 0, s.dice.IntN(3) == 0
	faults.DiscussionsForbidden = s.dice.IntN(5) == 0
	sometimes := func(ids *[]string, id string) {
		if s.dice.IntN(30) == 0 {
			*ids = append(*ids, id)
		}
	}
	s.hub.Edit(func(w *world.World) {
		for _, account := range w.Actors {
			sometimes(&faults.NullIDs, account.ID)
		}
		for _, r := range w.Repositories {
			for _, d := range r.Discussions {
				for _, comment := range d.AllComments() {
					sometimes(&faults.NullIDs, comment.ID)
				}
			}
			for _, it := range slices.Concat(r.Pulls, r.Issues) {
				if len(faults.BrokenTimelines) < 2 {
					sometimes(&faults.BrokenTimelines, it.ID)
				}
				for _, comment := range it.AllComments() {
					sometimes(&faults.NullIDs, comment.ID)
				}
				for _, event := range it.Events {
					sometimes(&faults.NullIDs, event.ID)
				}
			}
		}
	})
}

// addListingFaults sets the Date header up to two days ahead, and puts one item of each repository at the top of its listing.
func (s *soak) addListingFaults(faults *fakehub.Faults) {
	faults.CapReleases, faults.DateSkew, faults.ListedAt = true, time.Duration(s.dice.IntN(3))*day, map[string]time.Time{}
	s.hub.Edit(func(w *world.World) {
		for _, r := range w.Repositories {
			if items := r.Items(); len(items) > 0 {
				faults.ListedAt[items[s.dice.IntN(len(items))].ID] = w.Now.Add(day)
			}
		}
	})
}

// killedSync kills a random while after a random request, and reports whether the sync lasted that long.
func (s *soak) killedSync() bool {
	ctx, kill := context.WithCancel(s.t.Context()) // exec sends SIGKILL
	defer kill()
	after, delay := 1+s.dice.IntN(10), time.Duration(s.dice.IntN(500))*time.Millisecond
	code, output := s.run(ctx, fakehub.Faults{OnRequest: func(request fakehub.Request) {
		if request.Number == after {
			time.AfterFunc(delay, kill)
		}
	}})
	if code > 0 && ctx.Err() == nil {
		s.t.Errorf("exit code %d:\n%s", code, output)
	}
	s.t.Logf("sync to be killed %s after request %d: exit code %d", delay, after, code)
	return code != 0
}

func TestSoak(t *testing.T) {
	if *soakSyncs == 0 {
		t.Skip("takes minutes: run it with -soak 50")
	}
	program := filepath.Join(t.TempDir(), "hubtally.exe") // Windows needs the ending, and no system minds it
	if output, err := exec.CommandContext(t.Context(), "go", "build", "-o", program, "../../cmd/hubtally").CombinedOutput(); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	w := sample.Company(*soakSeed, newYear, 20)
	for _, r := range w.Repositories {
		r.Private = false // or deleting the private ones would look like a token that lost them
	}
	s := &soak{
		history: &history{rig: newRig(t, w).withNoFile(), random: rand.New(rand.NewPCG(*soakSeed, 1))},
		program: program, dice: rand.New(rand.NewPCG(*soakSeed, 2)),
	}
	var faulty, faults, killed int
	for faulty+killed < *soakSyncs {
		s.change(1 + s.dice.IntN(20))
		if killed > faulty {
			faulty, faults = faulty+1, faults+s.faultySync()
		} else if s.killedSync() {
			killed++
		}
	}
	var flags []string
	if s.wasSilent {
		flags = append(flags, "--full")
	}
	t.Logf("%d syncs met %d faults, %d were killed; the clean one has the flags %q", faulty, faults, killed, flags)
	if code, output := s.run(t.Context(), fakehub.Faults{}, flags...); code != 0 {
		t.Fatalf("the clean sync has exit code %d:\n%s", code, output)
	}
	s.wantMirror()
}
