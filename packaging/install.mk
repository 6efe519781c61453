# make install, make uninstall and make dist.

PREFIX ?= /usr/local
ROOT = $(DESTDIR)$(PREFIX)
.PHONY: install uninstall dist

# These folders are ours alone. The other files lie among other packages'.
OWN_FOLDERS := lib/topocast share/topocast share/doc/topocast
SHARED_FILES := bin/topocast include/topocast.h lib/libtopocast.so lib/$(SONAME) lib/libtopocast-preload.so \
                lib/pkgconfig/topocast.pc share/man/man1/topocast.1 share/bash-completion/completions/topocast

install: all
	@case '$(PREFIX)' in /*) ;; *) echo "PREFIX must start with /" >&2; exit 1 ;; esac
	@mkdir -p $(foreach folder,$(OWN_FOLDERS) $(sort $(dir $(SHARED_FILES))) share/topocast/jobs,'$(ROOT)/$(folder)')
	install -m 755 $(BUILD)/topocast '$(ROOT)/bin'
	install -m 755 $(BUILD)/libtopocast-guest.so $(BUILD)/libtopocast-profile.so $(BUILD)/topocast-solver '$(ROOT)/lib/topocast'
	[ ! -e '$(SIMULATOR)' ] || install -m 755 $(SIMULATOR) '$(ROOT)/lib/topocast'
	install -m 755 $(BUILD)/$(SONAME) $(BUILD)/libtopocast-preload.so '$(ROOT)/lib'
	ln -sf $(SONAME) '$(ROOT)/lib/libtopocast.so'
	install -m 644 runtime/library/topocast.h '$(ROOT)/include'
	install -m 755 scripts/demo.sh '$(ROOT)/share/topocast'
	install -m 755 jobs/*.sbatch '$(ROOT)/share/topocast/jobs'
	install -m 644 jobs/common.sh '$(ROOT)/share/topocast/jobs'
	[ -e '$(ROOT)/share/topocast/jobs/site.sh' ] || install -m 644 jobs/site.sh '$(ROOT)/share/topocast/jobs'
	install -m 644 packaging/completion.bash '$(ROOT)/share/bash-completion/completions/topocast'
	@$(BUILD)/topocast --manual >$(BUILD)/topocast.1
	install -m 644 $(BUILD)/topocast.1 '$(ROOT)/share/man/man1'
	@sed 's|@PREFIX@|$(PREFIX)|; s|@VERSION@|$(VERSION)|; s|@MPICC@|$(MPI_COMPILER)|' packaging/topocast.pc.in >$(BUILD)/topocast.pc
	install -m 644 $(BUILD)/topocast.pc '$(ROOT)/lib/pkgconfig'
	cp -R README.md LICENSE docs '$(ROOT)/share/doc/topocast'
	@rm -r '$(ROOT)/share/doc/topocast/docs/lab/answers' '$(ROOT)/share/doc/topocast/docs/lab/instructor.md'
	@chmod -R a+rX '$(ROOT)/share/doc/topocast'

# A site.sh that has been edited is the site's, and stays.
uninstall:
	rm -f $(foreach file,$(SHARED_FILES) share/topocast/demo.sh $(addprefix share/topocast/,$(filter-out %/site.sh,$(wildcard jobs/*))),'$(ROOT)/$(file)')
	rm -rf '$(ROOT)/lib/topocast' '$(ROOT)/share/doc/topocast'
	@! cmp -s jobs/site.sh '$(ROOT)/share/topocast/jobs/site.sh' || rm '$(ROOT)/share/topocast/jobs/site.sh'
	@rmdir '$(ROOT)/share/topocast/jobs' '$(ROOT)/share/topocast' 2>/dev/null || true

DISTRIBUTED := .ci .devcontainer .clang-format .clang-tidy .eslintrc.json .gitignore LICENSE Makefile README.md pytest.ini \
               $(ANALYSIS_FOLDERS) runtime bench jobs scripts packaging tests docs

dist:
	@rm -rf $(BUILD)/topocast-$(VERSION) && mkdir -p $(BUILD)/topocast-$(VERSION)
	@cp -R $(DISTRIBUTED) $(BUILD)/topocast-$(VERSION)
	tar -C $(BUILD) --exclude __pycache__ -czf $(BUILD)/topocast-$(VERSION).tar.gz topocast-$(VERSION)
	@rm -rf $(BUILD)/topocast-$(VERSION)
