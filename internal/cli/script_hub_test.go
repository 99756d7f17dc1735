package cli

import (
	"encoding/json"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/testscript"

	"github.com/hubtally/hubtally/internal/fakehub"
	"github.com/hubtally/hubtally/internal/fakehub/world"
)

const scriptToken = "ghp_scriptSecret0123456789"

// hubSlot holds a script's hub, once it has started one.
type hubSlot struct{ *fakehub.Hub }

type hubKey struct{}

// scriptHub controls a script's GitHub:
//
//	hub start [QUOTA]      serve scriptWorld, and set GITHUB_API_URL and GH_TOKEN
//	hub faults JSON        replace the faults with these fields of fakehub.Faults
//	hub advance DURATION   move its clock
//	hub comment REPO TEXT  comment on the repository's first pull request
//	hub requests           print the number of requests since it was last printed
func scriptHub(ts *testscript.TestScript, negated bool, args []string) {
	hub := ts.Value(hubKey{}).(*hubSlot)
	if negated || len(args) == 0 || (hub.Hub == nil) != (args[0] == "start") {
		ts.Fatalf("usage: hub start, once, and then hub VERB ARG...")
	}
	switch verb, args := args[0], args[1:]; {
	case verb == "start" && len(args) <= 1:
		options := fakehub.Options{Token: scriptToken}
		if len(args) == 1 {
			ts.Check(json.Unmarshal([]byte(args[0]), &options.Limit))
		}
		hub.Hub = fakehub.Start(scriptWorld(), options)
		ts.Defer(hub.Close)
		ts.Setenv("GITHUB_API_URL", hub.URL)
		ts.Setenv("GH_TOKEN", scriptToken)
	case verb == "faults" && len(args) == 1:
		var faults fakehub.Faults
		decoder := json.NewDecoder(strings.NewReader(args[0]))
		decoder.DisallowUnknownFields()
		ts.Check(decoder.Decode(&faults))
		hub.SetFaults(faults)
	case verb == "advance" && len(args) == 1:
		duration, err := time.ParseDuration(args[0])
		ts.Check(err)
		hub.Advance(duration)
	case verb == "comment" && len(args) == 2:
		hub.Edit(func(w *world.World) { w.Comment(w.Repository(args[0]).Pulls[0], w.Actor("heron"), args[1]) })
	case verb == "requests" && len(args) == 0:
		ts.Check(json.NewEncoder(ts.Stdout()).Encode(hub.Stats().Requests))
		hub.ResetStats()
	default:
		ts.Fatalf("hub does not know %s with %d arguments", verb, len(args))
	}
}

// scriptWorld has acme/app, the archived acme/legacy, the private acme/vault and lynx/notes.
// Each holds a commit, an open pull request, a closed issue and a release, all a month old.
func scriptWorld() *world.World {
	w := world.New(scriptNow.AddDate(0, -1, 0))
	otter, heron := w.AddUser("otter"), w.AddUser("heron")
	acme := w.AddOrganization("acme", otter, heron)
	w.AddTeam(acme, "core", otter)
	w.AddRepository(acme, "app")
	w.AddRepository(acme, "legacy").Archived = true
	w.AddRepository(acme, "vault").Private = true
	w.AddRepository(w.AddUser("lynx"), "notes")
	for _, r := range w.Repositories {
		w.Commit(r, otter, "Start")
		pull := w.OpenPull(r, otter, "Change", w.NewCommit(r, otter, "Work", w.Now))
		w.Comment(pull, heron, "remark-on-"+r.Name)
		w.Close(w.OpenIssue(r, heron, "Fault"), otter)
		w.Release(r, otter, "v1")
		w.Advance(time.Hour)
	}
	w.Now = scriptNow
	return w
}
