#include "codelets/builtin.h"

#include "support/error.h"

static pcell_status enrol(struct builtin *builtin)
{
    pcell_codelet codelet = builtin->codelet;
    codelet.size = sizeof codelet;
    pcell_code code = 0;
    TRY(pcell_codelet_register(&codelet, &code));
    builtin->code = code;
    return PCELL_OK;
}

pcell_status builtin_run(pcell_lease *lease, struct builtin *builtin, pcell_range range,
                         const void *params, const pcell_binding *bindings, uint64_t *answers)
{
    if (builtin->code == 0)
        TRY(enrol(builtin));
    return pcell_run(lease, builtin->code, range, params, bindings, answers);
}
