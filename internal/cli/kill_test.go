package cli

import (
	"context"
	"errors"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/hubtally/hubtally/internal/config"
	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/sample"
	"github.com/hubtally/hubtally/internal/warehouse"
)

// halfStoredSQL counts the pull requests of sample.Uniform that lack rows or have too many, and rows without one.
const halfStoredSQL = `
	WITH parts AS (
		SELECT id, 'pull' AS part FROM pull_requests
		UNION ALL SELECT item_id, 'label' FROM item_labels
		UNION ALL SELECT item_id, 'comment' FROM comments
		UNION ALL SELECT pull_request_id, 'review' FROM reviews
		UNION ALL SELECT pull_request_id, 'inline' FROM review_comments
		UNION ALL SELECT pull_request_id, 'commit' FROM pull_request_commits
		UNION ALL SELECT item_id, 'event' FROM events WHERE type = 'LabeledEvent')
	SELECT count(*) FROM (
		SELECT id FROM parts GROUP BY id
		HAVING string_agg(part, ' ' ORDER BY part) <> 'comment comment commit commit commit event inline inline label pull review review')`

func TestAKilledSyncLeavesWholeItemsAndIsResumed(t *testing.T) {
	const pulls, pauseAt, killAt = 1000, 25, 35
	hub := fakehub.Start(sample.Uniform(pulls), fakehub.Options{})
	t.Cleanup(hub.Close)
	ctx, cancel := context.WithTimeout(t.Context(), 2*time.Minute)
	defer cancel()
	syncIn := func(ctx context.Context, dir string) *exec.Cmd {
		command := exec.CommandContext(ctx, "hubtally", "sync", "acme/uniform", "--only", "pulls", "--api-url", hub.URL)
		command.Dir, command.Env = dir, []string{"GH_TOKEN=" + scriptToken}
		return command
	}
	requestsOfSyncIn := func(dir string) int {
		hub.ResetStats()
		if output, err := syncIn(ctx, dir).CombinedOutput(); err != nil {
			t.Fatalf("%v\n%s", err, output)
		}
		return hub.Stats().Requests
	}
	dir := t.TempDir()
	count := func(query string) int {
		var counts []int
		err := warehouse.New(warehouse.Options{Path: filepath.Join(dir, config.DefaultDB)}).Read(ctx, func(lease *warehouse.Lease) (err error) {
			counts, err = warehouse.Select[int](ctx, lease, query)
			return err
		})
		if errors.Is(err, warehouse.ErrMissing) { // a first sync fetches while the file is being created
			return 0
		}
		if err != nil {
			t.Fatal(err)
		}
		return counts[0]
	}

	// The hub holds the sync until it has committed something, then lets it fetch more, and kills it.
	doomed, kill := context.WithCancel(ctx)
	defer kill()
	held, release := context.WithCancel(ctx)
	defer release()
	running, paused := context.WithCancel(ctx)
	defer paused()
	hub.SetFaults(fakehub.Faults{OnRequest: func(request fakehub.Request) {
		if request.Number >= pauseAt {
			paused()
			<-held.Done()
		}
		if request.Number >= killAt {
			kill() // exec sends SIGKILL
		}
	}})
	first := syncIn(doomed, dir)
	if err := first.Start(); err != nil {
		t.Fatal(err)
	}
	<-running.Done()
	for count("SELECT count(*) FROM pull_requests") == 0 && ctx.Err() == nil {
		time.Sleep(50 * time.Millisecond)
	}
	release()
	if err := first.Wait(); err == nil || count("SELECT count(*) FROM runs WHERE outcome IS NULL") != 1 {
		t.Fatalf("the sync was not killed in mid-run: %v", err)
	}
	kept, halfStored := count("SELECT count(*) FROM pull_requests"), count(halfStoredSQL)
	if covered := count("SELECT count(*) FROM coverage"); kept == 0 || kept == pulls || halfStored > 0 || covered > 0 {
		t.Fatalf("after the kill: %d pull requests, %d half stored, %d streams called complete", kept, halfStored, covered)
	}

	hub.SetFaults(fakehub.Faults{})
	resumed, fresh := requestsOfSyncIn(dir), requestsOfSyncIn(t.TempDir())
	if stored, halfStored := count("SELECT count(*) FROM pull_requests"), count(halfStoredSQL); stored != pulls || halfStored > 0 {
		t.Errorf("after resuming: %d pull requests, %d half stored", stored, halfStored)
	}
	t.Logf("%d pull requests kept; %d requests to resume, %d from nothing", kept, resumed, fresh)
	if resumed >= fresh {
		t.Error("resuming was no cheaper")
	}
}
