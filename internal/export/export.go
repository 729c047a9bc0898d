package export

import (
	"context"
	"fmt"
	"slices"
)

const tryAgain = "Nothing was written. Run the export again, or leave that type out with --type"

func (c command) export(ctx context.Context, opts options, log *report) error {
	// A refusal should not come after minutes of reading.
	earlier, err := inspect(opts.dir, opts.overwrite)
	if err != nil {
		return err
	}
	provider, err := startProvider(ctx, c.version, c.settings, c.timing)
	if err != nil {
		return err
	}
	s, err := newSurvey(ctx, provider.client, opts, log)
	if err != nil {
		return err
	}
	objects, err := s.selected(ctx)
	if err != nil {
		return err
	}
	log.step("Reading " + counted(len(objects), "object"))
	err = inParallel(ctx, log, "Reading", objects, func(ctx context.Context, o *object) error { return provider.describe(ctx, o, log) })
	if err != nil {
		return err
	}
	objects = slices.DeleteFunc(objects, func(o *object) bool { return !o.exported })
	if len(objects) == 0 {
		log.printWarnings()
		return fmt.Errorf("organization %q has nothing to export that matches the flags and that this token can read", s.organization.Name)
	}
	lookups, err := resolveReferences(ctx, s, objects)
	if err != nil {
		return err
	}
	assignLabels(s.everything(), earlier.labels)
	sortObjects(objects)

	files := renderFiles(objects, lookups)
	files.addVersions(c.version, provider.client.Hostname(), s.organization.Name)
	if err := write(ctx, opts.dir, opts.overwrite, files); err != nil {
		return err
	}
	log.warnOfDropped(earlier.labels, objects)
	log.printWarnings()
	log.printResult(opts.dir, objects, len(files))
	return nil
}
