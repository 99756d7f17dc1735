package pages

import (
	"fmt"
	"strings"
	"testing"
)

func TestTheDataPageRunsNoChecksDuringASync(t *testing.T) {
	t.Parallel()
	site := companySite(t)
	handler, visits := pagesOf(site), 0
	expect := func(when, text string, hasResults bool) {
		t.Helper()
		visits++ // a new address is not in the cache of views
		checks := blockAt(t, handler, fmt.Sprint("/data?visit=", visits), "Checks")
		if !strings.Contains(checks, text) || strings.Contains(checks, "<table") != hasResults {
			t.Errorf("%s: want %q and results %v in %.600s", when, text, hasResults, checks)
		}
	}
	beginSync := func() (end func()) {
		end, err := site.Warehouse.Claim(syncJob)
		if err != nil {
			t.Fatal(err)
		}
		return end
	}
	end := beginSync()
	expect("in a sync, with no earlier results", "when the sync has ended", false)
	end()
	expect("after it", "Rows have no parent", true)

	addFacts(t, site, "DELETE FROM comments")
	end = beginSync()
	expect("in a later sync", "These results are as of "+companyNow.UTC().Format("2 Jan 15:04"), true)
	end()
	expect("after that", "verify --repair", true)
}
