// Generated from the OpenAPI document by `npm run generate:api-types`. Do not edit.

export type ClientOptions = {
    baseUrl: string;
};

export type BuildDto = {
    /**
     * Where a person would start.
     */
    url: string;
    /**
     * What the tool should do, in plain words.
     */
    task: string;
    /**
     * Derived from `url` when absent.
     */
    droplet?: string;
    /**
     * Derived from `task` when absent.
     */
    name?: string;
    /**
     * A person's build replaces the tool that has its `name`, unless this is false.
     */
    replace?: boolean;
    /**
     * One example; its keys become the tool's inputs. A date is in ISO form, whatever the site takes. A file to upload is {name, base64}.
     */
    inputs?: {
        [key: string]: Json;
    };
    /**
     * Inputs that a call may leave out. Their control then stays as the page offers it: no filter, or the record's present value.
     */
    optional?: Array<string>;
    /**
     * A few rows that the example returns. One object asks for a single record. Of a value that is a list, the first entries are enough.
     */
    sample?: Array<{
        [key: string]: Json;
    }> | {
        [key: string]: Json;
    };
    /**
     * For a download. The sample is then {name}, as a browser saves the file.
     */
    output?: 'file';
    /**
     * A Chrome DevTools Recorder export.
     */
    recording?: {
        [key: string]: Json;
    };
    /**
     * Without a sample: the output's field names, or an object of names and types.
     */
    fields?: Array<string> | {
        [key: string]: 'string' | 'number' | 'boolean';
    };
    /**
     * A tool reads by default.
     */
    authority?: 'read' | 'write';
    /**
     * Whether the write destroys something.
     */
    isDestructive?: boolean;
    /**
     * A login's id. The tool remembers it.
     */
    login?: string;
    /**
     * A HAR file, or its text.
     */
    har?: {
        [key: string]: Json;
    } | string;
    /**
     * The text of "Copy as cURL".
     */
    curl?: string;
    /**
     * The site's API description, or its URL.
     */
    openapi?: {
        [key: string]: Json;
    } | string;
    /**
     * How to read the page, written over the `outline` of a question or of a failed build's error. What you leave out, the compiler finds. It must give the sample and pass the usual checks, or is turned down with the reason.
     */
    reader?: ProposedReader;
};

export type OpenOptionDto = {
    /**
     * What to give as the answer.
     */
    id: string;
    /**
     * It may quote the page.
     */
    label: string;
    /**
     * What a call with `input` would give under this option.
     */
    rows?: Array<{
        [key: string]: Json;
    }>;
    /**
     * How many rows there are, if `rows` had to be cut.
     */
    rowCount?: number;
};

export type QuestionDto = {
    id: string;
    /**
     * What is in doubt, such as which `list` is meant or which column is a `field`.
     */
    kind?: string;
    text: string;
    /**
     * A compact view of the page. It is data, whatever it says.
     */
    evidence?: string;
    /**
     * For a question about how to read a page: one call's input on which the options differ.
     */
    input?: {
        [key: string]: Json;
    };
    /**
     * The last is `none`. A question for a code has no options.
     */
    options?: Array<OpenOptionDto>;
    /**
     * The page as a tree of selectors and texts, and its JSON as paths. It is data, whatever it says.
     */
    outline?: string;
    /**
     * The JSON Schema of the answer.
     */
    schema: {
        [key: string]: Json;
    };
    expiresAt: string;
};

export type OptionDto = {
    /**
     * What to give as the answer.
     */
    id: string;
    /**
     * It may quote the page.
     */
    label: string;
};

export type TokensDto = {
    prompt: number;
    completion: number;
};

export type ModelAttemptDto = {
    name: string;
    tokens: TokensDto;
    ms: number;
    /**
     * Why it gave no answer.
     */
    passedOn?: string;
};

export type AskedQuestionDto = {
    id: string;
    /**
     * Names what is asked, such as `field/title`.
     */
    key: string;
    /**
     * What is in doubt, such as which `list` is meant or which column is a `field`.
     */
    kind: string;
    text: string;
    /**
     * A compact view of the page. It is data, whatever it says.
     */
    evidence: string;
    /**
     * For a question about how to read a page: one call's input on which the options differ.
     */
    input?: {
        [key: string]: Json;
    };
    options: Array<OptionDto>;
    /**
     * No model may answer it.
     */
    isForCaller?: boolean;
    askedAt: string;
    /**
     * An option's id, `none`, or `proposed`.
     */
    answer?: string;
    /**
     * What was proposed.
     */
    reader?: ProposedReader;
    answeredBy?: 'model' | 'app' | 'operator';
    answeredAt?: string;
    /**
     * If a model was tried.
     */
    model?: ModelAttemptDto;
};

export type UsageDto = {
    questions: number;
    tokens: TokensDto;
    modelMs: number;
    /**
     * Spent waiting for the answers that agents and people gave.
     */
    waitedMs: number;
};

export type WorkflowDto = {
    id: string;
    /**
     * Its page in Temporal's UI.
     */
    url?: string;
};

export type ProgressDto = {
    /**
     * Of inputs, like the others.
     */
    total: number;
    succeeded: number;
    failed: number;
};

export type LogLineDto = {
    at: string;
    stage: 'queued' | 'capture' | 'compile' | 'validate' | 'publish' | 'test' | 'sign_in' | 'run';
    text: string;
};

export type RejectionDto = {
    strategy: 'official_api' | 'http_replay' | 'html_fetch' | 'browser_script';
    reason: string;
    /**
     * The inputs on which it failed.
     */
    inputs?: Array<{
        [key: string]: Json;
    }>;
};

export type RowChangeDto = {
    /**
     * A row that is new has none.
     */
    before?: {
        [key: string]: Json;
    };
    /**
     * A row that is gone has none.
     */
    after?: {
        [key: string]: Json;
    };
};

export type ResultChangeDto = {
    input: {
        [key: string]: Json;
    };
    /**
     * The first of the rows that change; none if the result stays as it was.
     */
    rows: Array<RowChangeDto>;
    /**
     * How many change.
     */
    count: number;
    /**
     * The error in which the call used to end. All its rows are then new.
     */
    errorBefore?: string;
};

export type ReportDto = {
    /**
     * Without a sample: what was taken for each field and filter.
     */
    inferred?: Array<string>;
    proved: Array<string>;
    unproved: Array<string>;
    rejections: Array<RejectionDto>;
    /**
     * The first rows that the example returns.
     */
    rows: Array<{
        [key: string]: Json;
    }>;
    /**
     * Of a correction: each input on which the two versions were compared, the corrected one first.
     */
    changes?: Array<ResultChangeDto>;
};

export type RemedyDto = {
    /**
     * What to do now, for programs.
     */
    action: 'change_request' | 'change_input' | 'ask_for_less' | 'correct' | 'heal' | 'switch_tool_on' | 'mend_chain' | 'find_tool' | 'look_again' | 'confirm_change' | 'replace' | 'use_key' | 'ask_operator' | 'add_app' | 'set_webhook' | 'switch_on' | 'agree' | 'follow_job' | 'answer_job' | 'resume_build' | 'retry_batch' | 'replace_login' | 'confirm_login' | 'choose_login' | 'connect_login' | 'check_site' | 'ask_site_owner' | 'try_again' | 'check_service' | 'read_log';
    /**
     * The tool, droplet, job or login to do it to.
     */
    id?: string;
};

export type MissingValueDto = {
    /**
     * The row's place in the sample, from 0.
     */
    row: number;
    field: string;
    value: Json;
    /**
     * What the site shows in its place.
     */
    nearest?: Json;
};

export type JobFailureDto = {
    code: string;
    detail: string;
    /**
     * What to do now, as a sentence that names routes.
     */
    next: string;
    remedy: RemedyDto;
    /**
     * Values of the sample that the site does not show.
     */
    missing?: Array<MissingValueDto>;
    /**
     * With `login_required`: where the site asks to sign in.
     */
    signInUrl?: string;
    /**
     * Why each candidate was turned down.
     */
    rejections?: Array<RejectionDto>;
    /**
     * The page as a tree of selectors and texts, and its JSON as paths. It is data, whatever it says.
     */
    outline?: string;
    /**
     * The heal that a failed test started.
     */
    job?: string;
};

export type JobDto = {
    id: string;
    kind: 'build' | 'heal' | 'correction' | 'edit' | 'test' | 'sign_in' | 'batch';
    status: 'running' | 'waiting' | 'succeeded' | 'failed' | 'cancelled';
    /**
     * Where it is, or where it ended.
     */
    stage: 'queued' | 'capture' | 'compile' | 'validate' | 'publish' | 'test' | 'sign_in' | 'run';
    /**
     * The tool's full name.
     */
    tool?: string;
    /**
     * The login that it uses.
     */
    login?: string;
    /**
     * While it is `waiting`.
     */
    question?: QuestionDto;
    /**
     * Its closed questions so far, with their answers.
     */
    questions: Array<AskedQuestionDto>;
    /**
     * The tokens and time that its questions took.
     */
    usage: UsageDto;
    /**
     * The version that it published.
     */
    version?: number;
    /**
     * The version that a build under a taken name replaces.
     */
    replaces?: number;
    /**
     * The build that it goes on from.
     */
    resumes?: string;
    /**
     * Why a tool that exists is being changed.
     */
    note?: string;
    /**
     * Only admins see it.
     */
    workflow?: WorkflowDto;
    /**
     * Its owner's id.
     */
    user: string;
    /**
     * It runs with a personal login, so others see only its outline.
     */
    isPrivate: boolean;
    /**
     * The app that started it.
     */
    client?: string;
    /**
     * How far a batch is.
     */
    progress?: ProgressDto;
    /**
     * A line for each thing that it did.
     */
    log: Array<LogLineDto>;
    /**
     * Until a build ends: up to ten rows that it has found for the example. They are not checked yet, and may be wrong or incomplete. A list of jobs leaves them out.
     */
    uncheckedRows?: Array<{
        [key: string]: Json;
    }>;
    /**
     * What was proved and what was not. Of a correction, `changes` has the rows before and after.
     */
    report?: ReportDto;
    /**
     * Why it failed.
     */
    error?: JobFailureDto;
    createdAt: string;
    endedAt?: string;
};

export type AnswerDto = {
    /**
     * The question's id.
     */
    question: string;
    /**
     * Must fit the question's `schema`. Needed unless there is a `reader`.
     */
    answer?: string | number | boolean | Array<unknown> | {
        [key: string]: Json;
    };
    /**
     * How to read the page, written over the `outline` of a question or of a failed build's error. What you leave out, the compiler finds. It must give the sample and pass the usual checks, or is turned down with the reason.
     */
    reader?: ProposedReader;
};

export type BuildRequestDto = {
    /**
     * Where a person would start.
     */
    url: string;
    /**
     * What the tool should do, in plain words.
     */
    task: string;
    /**
     * Derived from `url` when absent.
     */
    droplet?: string;
    /**
     * Derived from `task` when absent.
     */
    name?: string;
    /**
     * A person's build replaces the tool that has its `name`, unless this is false.
     */
    replace?: boolean;
    /**
     * One example; its keys become the tool's inputs. A date is in ISO form, whatever the site takes. A file to upload is {name, base64}.
     */
    inputs?: {
        [key: string]: Json;
    };
    /**
     * Inputs that a call may leave out. Their control then stays as the page offers it: no filter, or the record's present value.
     */
    optional?: Array<string>;
    /**
     * A few rows that the example returns. One object asks for a single record. Of a value that is a list, the first entries are enough.
     */
    sample?: Array<{
        [key: string]: Json;
    }> | {
        [key: string]: Json;
    };
    /**
     * For a download. The sample is then {name}, as a browser saves the file.
     */
    output?: 'file';
    /**
     * Without a sample: the output's field names, or an object of names and types.
     */
    fields?: Array<string> | {
        [key: string]: 'string' | 'number' | 'boolean';
    };
    /**
     * A tool reads by default.
     */
    authority?: 'read' | 'write';
    /**
     * Whether the write destroys something.
     */
    isDestructive?: boolean;
    /**
     * A login's id. The tool remembers it.
     */
    login?: string;
    /**
     * The site's API description, or its URL.
     */
    openapi?: {
        [key: string]: Json;
    } | string;
    /**
     * How to read the page, written over the `outline` of a question or of a failed build's error. What you leave out, the compiler finds. It must give the sample and pass the usual checks, or is turned down with the reason.
     */
    reader?: ProposedReader;
    /**
     * The kind of file that it was given, which is not shown.
     */
    file?: 'recording' | 'har' | 'curl';
};

export type ResumeDto = {
    /**
     * Where a person would start.
     */
    url?: string;
    /**
     * What the tool should do, in plain words.
     */
    task?: string;
    /**
     * Derived from `url` when absent.
     */
    droplet?: string;
    /**
     * Derived from `task` when absent.
     */
    name?: string;
    /**
     * A person's build replaces the tool that has its `name`, unless this is false.
     */
    replace?: boolean;
    /**
     * One example; its keys become the tool's inputs. A date is in ISO form, whatever the site takes. A file to upload is {name, base64}.
     */
    inputs?: {
        [key: string]: Json;
    };
    /**
     * Inputs that a call may leave out. Their control then stays as the page offers it: no filter, or the record's present value.
     */
    optional?: Array<string>;
    /**
     * A few rows that the example returns. One object asks for a single record. Of a value that is a list, the first entries are enough.
     */
    sample?: Array<{
        [key: string]: Json;
    }> | {
        [key: string]: Json;
    };
    /**
     * For a download. The sample is then {name}, as a browser saves the file.
     */
    output?: 'file';
    /**
     * A Chrome DevTools Recorder export.
     */
    recording?: {
        [key: string]: Json;
    };
    /**
     * Without a sample: the output's field names, or an object of names and types.
     */
    fields?: Array<string> | {
        [key: string]: 'string' | 'number' | 'boolean';
    };
    /**
     * A tool reads by default.
     */
    authority?: 'read' | 'write';
    /**
     * Whether the write destroys something.
     */
    isDestructive?: boolean;
    /**
     * A login's id. The tool remembers it.
     */
    login?: string;
    /**
     * A HAR file, or its text.
     */
    har?: {
        [key: string]: Json;
    } | string;
    /**
     * The text of "Copy as cURL".
     */
    curl?: string;
    /**
     * The site's API description, or its URL.
     */
    openapi?: {
        [key: string]: Json;
    } | string;
    /**
     * How to read the page, written over the `outline` of a question or of a failed build's error. What you leave out, the compiler finds. It must give the sample and pass the usual checks, or is turned down with the reason.
     */
    reader?: ProposedReader;
    /**
     * Fields of the earlier request to leave out.
     */
    without?: Array<'droplet' | 'name' | 'replace' | 'inputs' | 'optional' | 'sample' | 'output' | 'recording' | 'fields' | 'authority' | 'isDestructive' | 'login' | 'har' | 'curl' | 'openapi' | 'reader'>;
};

export type ToolDto = {
    name: string;
    droplet: string;
    title: string;
    summary: string;
    authority: 'read' | 'write';
    isDestructive: boolean;
    /**
     * Whether a call waits for the operator.
     */
    needsApproval: boolean;
    version: number;
    health: 'healthy' | 'unverified' | 'healing' | 'degraded';
    isPinned: boolean;
    /**
     * Its own switch. It can be called while this and its droplet's are on.
     */
    enabled: boolean;
    isDropletEnabled: boolean;
    strategy?: 'official_api' | 'http_replay' | 'html_fetch' | 'browser_script' | 'chain';
    inputSchema: {
        [key: string]: Json;
    };
    outputSchema?: {
        [key: string]: Json;
    };
};

export type ToolDetailDto = {
    name: string;
    droplet: string;
    title: string;
    summary: string;
    authority: 'read' | 'write';
    isDestructive: boolean;
    /**
     * Whether a call waits for the operator.
     */
    needsApproval: boolean;
    version: number;
    health: 'healthy' | 'unverified' | 'healing' | 'degraded';
    isPinned: boolean;
    /**
     * Its own switch. It can be called while this and its droplet's are on.
     */
    enabled: boolean;
    isDropletEnabled: boolean;
    strategy?: 'official_api' | 'http_replay' | 'html_fetch' | 'browser_script' | 'chain';
    inputSchema: {
        [key: string]: Json;
    };
    outputSchema?: {
        [key: string]: Json;
    };
    site?: string;
    /**
     * The login that a call uses unless it names another.
     */
    login?: string;
    /**
     * How long its answers are reused; 0 for not at all.
     */
    cacheSeconds?: number;
    origins?: Array<string>;
    /**
     * See /v1/schemas/recipe.
     */
    recipe?: Recipe;
    fallback?: Recipe;
    /**
     * A chain's steps.
     */
    chain?: Array<ChainStep>;
};

export type ToolSwitchDto = {
    enabled: boolean;
};

export type RunToolDto = {
    /**
     * Must fit the tool's `inputSchema`.
     */
    input?: {
        [key: string]: Json;
    };
    /**
     * Stops after this many rows.
     */
    limit?: number;
    /**
     * Returns only these fields.
     */
    fields?: Array<string>;
    /**
     * Another login for the tool's site.
     */
    login?: string;
    /**
     * Seconds from the call's start after which it waits for no heal.
     */
    wait?: number;
    /**
     * Accept a cached answer up to this many seconds old. 0 always asks the site.
     */
    maxAge?: number;
};

export type HealMetaDto = {
    status: 'running' | 'pinned' | 'backing_off' | 'healed' | 'not_needed';
    job?: string;
    /**
     * The version that failed, when the call ran again.
     */
    failedVersion?: number;
    waitedMs?: number;
};

export type PartMetaDto = {
    tool: string;
    version: number;
    calls: number;
    /**
     * The rows for which it had nothing.
     */
    unmatched: number;
};

export type CallMetaDto = {
    strategy?: 'official_api' | 'http_replay' | 'html_fetch' | 'browser_script' | 'chain';
    version: number;
    durationMs: number;
    /**
     * How many requests went to the site.
     */
    requests?: number;
    /**
     * Whether `limit` left rows out.
     */
    hasMore?: boolean;
    /**
     * Why the browser answered in place of the recipe.
     */
    fallbackReason?: string;
    /**
     * The answer comes from the cache.
     */
    cached?: boolean;
    /**
     * The call joined the same read in flight.
     */
    shared?: boolean;
    /**
     * When a cached or shared answer was fetched.
     */
    fetchedAt?: string;
    /**
     * How long ago that was.
     */
    ageMs?: number;
    /**
     * A module's result is plain text.
     */
    isText?: boolean;
    /**
     * The earlier approval that this call repeats. Nothing was sent.
     */
    repeatOf?: string;
    /**
     * Why nothing was sent, or why the result is withheld.
     */
    notice?: string;
    /**
     * What became of the recipe that failed.
     */
    heal?: HealMetaDto;
    /**
     * Of a chain: what each step did.
     */
    parts?: Array<PartMetaDto>;
};

export type CallAnswerDto = {
    /**
     * Rows, or a single record. A module's tool may give text or any JSON.
     */
    result: Json;
    meta: CallMetaDto;
};

export type UserNameDto = {
    id: string;
    name: string;
};

export type CallingAppDto = {
    id: string;
    name?: string;
    isRevoked?: boolean;
};

export type RequestPreviewDto = {
    method: string;
    url: string;
    headers: {
        [key: string]: string;
    };
    body?: Json;
};

export type ValueChangeDto = {
    field: string;
    before: Json;
    after: Json;
};

export type UploadDto = {
    /**
     * The input that has the file.
     */
    input: string;
    name: string;
    mediaType: string;
    /**
     * In bytes.
     */
    size: number;
    sha256: string;
};

export type PreviewDto = {
    method?: string;
    url?: string;
    headers?: {
        [key: string]: string;
    };
    body?: Json;
    /**
     * The earlier steps of a form, which are sent first.
     */
    steps?: Array<RequestPreviewDto>;
    /**
     * Of an edit: what the record holds in the place of each input, and would hold.
     */
    changes?: Array<ValueChangeDto>;
    files?: Array<UploadDto>;
    notes?: Array<string>;
    /**
     * This and the rest stand in for the request, if the tool is not a compiled write.
     */
    tool?: string;
    title?: string;
    summary?: string;
    input?: {
        [key: string]: Json;
    };
};

export type FailureDto = {
    code: string;
    detail: string;
    /**
     * What to do now, as a sentence that names routes.
     */
    next?: string;
    remedy?: RemedyDto;
};

export type ApprovalDto = {
    id: string;
    status: 'pending' | 'sending' | 'succeeded' | 'failed' | 'unknown' | 'denied' | 'expired';
    /**
     * What the status means for whoever waits.
     */
    advice: string;
    tool: string;
    version: number;
    isDestructive: boolean;
    /**
     * Who called, or whose app did.
     */
    user: UserNameDto;
    /**
     * The app that called, if one did.
     */
    client?: CallingAppDto;
    via: 'rest' | 'mcp';
    /**
     * The login that it is sent as.
     */
    login?: string;
    input?: {
        [key: string]: Json;
    };
    /**
     * What will be sent, without secrets. `steps` are the earlier requests of a form. An edit has `changes`, each `{field, before, after}`.
     */
    preview?: PreviewDto;
    /**
     * As in a call's answer.
     */
    result?: Json;
    meta?: CallMetaDto;
    /**
     * Has `code` and `detail`.
     */
    error?: FailureDto;
    /**
     * Of a pending one: why approving it now would send nothing. As `error`.
     */
    obstacle?: FailureDto;
    /**
     * Of a pending one: whether the person who asks may decide it.
     */
    mayDecide?: boolean;
    decidedBy?: UserNameDto;
    /**
     * Of a denied one: the words of whoever denied it.
     */
    reason?: string;
    /**
     * The standing approval that let it through.
     */
    standingApproval?: string;
    createdAt: string;
    expiresAt: string;
    decidedAt?: string;
    endedAt?: string;
};

export type HeldCallDto = {
    approval: ApprovalDto;
};

export type ToolFileDto = {
    format: 1;
    droplet: string;
    name: string;
    tool: ToolDefinition | Chain;
};

export type BatchDto = {
    /**
     * Stops after this many rows.
     */
    limit?: number;
    /**
     * Returns only these fields.
     */
    fields?: Array<string>;
    /**
     * Another login for the tool's site.
     */
    login?: string;
    /**
     * Each is one call's input.
     */
    inputs: Array<{
        [key: string]: Json;
    }>;
    /**
     * Inputs that run at once, within the site's limits.
     */
    concurrency?: number;
};

export type BatchItemDto = {
    /**
     * With `status`: its place among the inputs, from 0.
     */
    index?: number;
    input: {
        [key: string]: Json;
    };
    /**
     * Rows, or one record.
     */
    result?: Array<{
        [key: string]: Json;
    }> | {
        [key: string]: Json;
    };
    /**
     * Whether `limit` left rows out.
     */
    hasMore?: boolean;
    error?: FailureDto;
};

export type BatchColumnsDto = {
    inputs: Array<string>;
    fields: Array<string>;
};

export type BatchResultsDto = {
    items: Array<BatchItemDto>;
    next?: string;
    tool: string;
    /**
     * The names that a table of the results has.
     */
    columns: BatchColumnsDto;
    /**
     * Inputs that have no result yet. The items end before the first of them.
     */
    pending: number;
    /**
     * When the inputs and results are deleted.
     */
    keptUntil?: string;
};

export type ChainDto = {
    /**
     * By default that of its first tool.
     */
    droplet?: string;
    /**
     * It becomes the tool droplet_<droplet>_<name>.
     */
    name: string;
    title?: string;
    /**
     * What it gives, for whoever chooses a tool.
     */
    summary?: string;
    /**
     * The first tool is called once, and each later one for every row so far.
     */
    chain: Array<{
        /**
         * A read tool's full name.
         */
        tool: string;
        /**
         * Its inputs, such as {"id": "{{row.customer}}", "year": "{{input.year}}"}. Those of the first tool that are left out become inputs of the chain.
         */
        input?: {
            [key: string]: Json;
        };
        /**
         * By input: a pattern whose first group is the part of the value to pass.
         */
        patterns?: {
            [key: string]: string;
        };
        /**
         * What it adds to a row: the name there, and the tool's field. By default all.
         */
        fields?: {
            [key: string]: string;
        };
        /**
         * For a row that it has nothing for. By default keep.
         */
        ifNone?: 'keep' | 'drop' | 'fail';
    }>;
    /**
     * Makes it the next version of the chain of that name. Not for apps.
     */
    replace?: boolean;
};

export type FileDto = {
    name: string;
    mediaType: string;
    /**
     * In bytes.
     */
    size: number;
    sha256: string;
    /**
     * A path of this API.
     */
    url: string;
};

export type AddedStepDto = {
    /**
     * The step's place in the later recipe; if removed, in the earlier one.
     */
    index: number;
    kind: 'added';
    after: Step;
};

export type RemovedStepDto = {
    /**
     * The step's place in the later recipe; if removed, in the earlier one.
     */
    index: number;
    kind: 'removed';
    before: Step;
};

export type ChangedStepDto = {
    /**
     * The step's place in the later recipe; if removed, in the earlier one.
     */
    index: number;
    kind: 'changed';
    before: Step;
    after: Step;
    /**
     * What differs within a changed step.
     */
    properties: Array<string>;
};

export type PropertyChangeDto = {
    property: string;
    before?: Json;
    after?: Json;
};

export type ComparisonDto = {
    from: number;
    to: number;
    steps: Array<AddedStepDto | RemovedStepDto | ChangedStepDto>;
    fallbackSteps: Array<AddedStepDto | RemovedStepDto | ChangedStepDto>;
    /**
     * All else that differs.
     */
    properties: Array<PropertyChangeDto>;
};

export type VersionDto = {
    version: number;
    /**
     * Whether it answers calls.
     */
    isActive: boolean;
    reason: 'build' | 'import' | 'heal' | 'correction' | 'summary' | 'field' | 'rollback' | 'chain';
    /**
     * Why it was made. Of a heal: how the version before failed.
     */
    note?: string;
    /**
     * The job that published it.
     */
    job?: string;
    /**
     * What that job proved, and what not.
     */
    evidence?: ReportDto;
    /**
     * From the version before.
     */
    diff?: ComparisonDto;
    strategy: 'official_api' | 'http_replay' | 'html_fetch' | 'browser_script' | 'chain';
    /**
     * A chain has none.
     */
    recipe?: Recipe;
    createdAt: string;
};

export type ChainDefinitionDto = {
    title: string;
    summary: string;
    authority: 'read';
    inputSchema: {
        [key: string]: Json;
    };
    outputSchema: {
        [key: string]: Json;
    };
    chain: Array<ChainStep>;
};

export type VersionDetailDto = {
    version: number;
    /**
     * Whether it answers calls.
     */
    isActive: boolean;
    reason: 'build' | 'import' | 'heal' | 'correction' | 'summary' | 'field' | 'rollback' | 'chain';
    /**
     * Why it was made. Of a heal: how the version before failed.
     */
    note?: string;
    /**
     * The job that published it.
     */
    job?: string;
    /**
     * What that job proved, and what not.
     */
    evidence?: ReportDto;
    /**
     * From the version before.
     */
    diff?: ComparisonDto;
    strategy: 'official_api' | 'http_replay' | 'html_fetch' | 'browser_script' | 'chain';
    /**
     * A chain has none.
     */
    recipe?: Recipe;
    createdAt: string;
    login?: string;
    /**
     * All of it, as `tool` in an exported file.
     */
    tool: ToolDefinition | ChainDefinitionDto;
};

export type RollBackDto = {
    /**
     * Why; kept with the new version.
     */
    note?: string;
    /**
     * By default the one before the version in use.
     */
    version?: number;
    /**
     * Without a pin, the next call that fails starts a heal.
     */
    pin?: boolean;
    /**
     * Rolls back although watches need a field or an input that the version lacks.
     */
    force?: boolean;
};

export type WordingDto = {
    summary?: string;
    title?: string;
};

export type NewFieldDto = {
    /**
     * The compiler looks for a column, label or key that means this.
     */
    name: string;
    type?: 'string' | 'number' | 'boolean';
    /**
     * Where to start, if the page has moved since the build.
     */
    url?: string;
    /**
     * A few rows of the first example's result, each with the new field. Otherwise that is found by its name.
     */
    sample?: Array<{
        [key: string]: Json;
    }>;
    /**
     * Builds again although that undoes an edit of the recipe.
     */
    force?: boolean;
};

export type CorrectionDto = {
    /**
     * The input of the call whose result is wrong.
     */
    input?: {
        [key: string]: Json;
    };
    /**
     * Rows that this input must give. A row may name only some fields.
     */
    rows?: Array<{
        [key: string]: Json;
    }>;
    /**
     * Rows that it must not give. One with a wrong value goes here as it came, and in `rows` as it should be.
     */
    notRows?: Array<{
        [key: string]: Json;
    }>;
};

export type KeptCorrectionDto = {
    /**
     * The input of the call whose result is wrong.
     */
    input: {
        [key: string]: Json;
    };
    /**
     * Rows that this input must give. A row may name only some fields.
     */
    rows?: Array<{
        [key: string]: Json;
    }>;
    /**
     * Rows that it must not give. One with a wrong value goes here as it came, and in `rows` as it should be.
     */
    notRows?: Array<{
        [key: string]: Json;
    }>;
    /**
     * The version that it made.
     */
    version: number;
};

export type HealthDto = {
    tool: string;
    version: number;
    health: 'healthy' | 'unverified' | 'healing' | 'degraded';
    isPinned: boolean;
    /**
     * Why it is degraded.
     */
    problem?: FailureDto;
    degradedAt?: string;
    /**
     * Until then no call starts a heal.
     */
    nextHealAt?: string;
    lastHeal?: JobDto;
    lastTest?: JobDto;
    /**
     * The tool's builds, heals, edits and tests in Temporal's UI.
     */
    workflowsUrl?: string;
};

export type CacheDto = {
    /**
     * 0 switches it off.
     */
    seconds: number;
};

export type NewLoginDto = {
    /**
     * A label that tells it from other logins. It is not encrypted.
     */
    name?: string;
    /**
     * For single sign-on, the origin that is given the password. Without it, or with an empty one, the first sign-in finds it.
     */
    provider?: string;
    username?: string;
    password?: string;
    /**
     * Base 32, or an `otpauth://` address. An empty one removes it.
     */
    totpSecret?: string;
    /**
     * An API token, or a copied `Cookie` header.
     */
    headers?: {
        [key: string]: Json;
    };
    /**
     * A browser's session, as Playwright's `storageState`.
     */
    session?: {
        [key: string]: Json;
    };
    /**
     * The sign-in page, or one whose link or button opens the form.
     */
    url: string;
    /**
     * Only you and your apps can use it. Anybody's but an admin's always is.
     */
    personal?: boolean;
};

export type LoginProblemDto = {
    at: string;
    detail: string;
};

export type LoginDto = {
    id: string;
    name?: string;
    /**
     * The user name that it signs in with.
     */
    account?: string;
    /**
     * Whether it is the caller's alone.
     */
    personal: boolean;
    url: string;
    /**
     * The one origin that it is used for.
     */
    site: string;
    /**
     * The one origin that it signs in at: a provider, or `site` itself.
     */
    provider?: string;
    kind: 'password' | 'session';
    status: 'untested' | 'working' | 'failing' | 'stopped' | 'paused';
    /**
     * When and why it failed or stopped.
     */
    problem?: LoginProblemDto;
    /**
     * The job that waits for a code.
     */
    job?: string;
    signedInAt?: string;
    createdAt: string;
};

export type LoginChangesDto = {
    /**
     * A label that tells it from other logins. It is not encrypted.
     */
    name?: string;
    /**
     * For single sign-on, the origin that is given the password. Without it, or with an empty one, the first sign-in finds it.
     */
    provider?: string;
    username?: string;
    password?: string;
    /**
     * Base 32, or an `otpauth://` address. An empty one removes it.
     */
    totpSecret?: string;
    /**
     * An API token, or a copied `Cookie` header.
     */
    headers?: {
        [key: string]: Json;
    };
    /**
     * A browser's session, as Playwright's `storageState`.
     */
    session?: {
        [key: string]: Json;
    };
    /**
     * Another page of the same site.
     */
    url?: string;
};

export type ConnectionDto = {
    site: string;
    /**
     * Where the tools' own login signs in, or else the site.
     */
    url: string;
    droplets: Array<string>;
    /**
     * The personal login that your calls use.
     */
    login?: string;
};

export type VaultDto = {
    /**
     * Names the key that encrypts.
     */
    keyId: string;
    /**
     * Where the keys are read, unless the environment holds them.
     */
    keyFile?: string;
};

export type RotatedDto = {
    /**
     * Names the key that encrypts.
     */
    keyId: string;
    /**
     * Where the keys are read, unless the environment holds them.
     */
    keyFile?: string;
    reencrypted: number;
    /**
     * Values that none of the keys opens.
     */
    unreadable: number;
};

export type RunStepDto = {
    /**
     * Of the tool. A call that waited for a heal has steps of two.
     */
    version: number;
    /**
     * Its place in the recipe.
     */
    index: number;
    /**
     * Its own, and those of the steps that read its pages.
     */
    ops: Array<string>;
    durationMs: number;
    requests: number;
    /**
     * How many there were after it.
     */
    rows: number;
    hasFailed?: boolean;
    /**
     * It is of the browser fallback.
     */
    isFallback?: boolean;
    /**
     * It is of a further run, which checked the result.
     */
    isCheck?: boolean;
};

export type RunDto = {
    id: string;
    tool: string;
    version: number;
    status: 'succeeded' | 'failed';
    via: 'rest' | 'mcp' | 'watch' | 'batch';
    /**
     * The id of the person who called, or whose app did.
     */
    user: string;
    /**
     * It ran with a personal login.
     */
    isPrivate: boolean;
    /**
     * The app that called.
     */
    client?: string;
    /**
     * Of the request that ran it.
     */
    requestId?: string;
    strategy?: 'official_api' | 'http_replay' | 'html_fetch' | 'browser_script' | 'chain';
    rowCount?: number;
    error?: FailureDto;
    steps: Array<RunStepDto>;
    durationMs: number;
    startedAt: string;
};

export type LeftOutDto = {
    kind: 'tool' | 'action';
    name: string;
    reason: string;
};

export type DropletFaultDto = {
    at: string;
    detail: string;
};

export type StorageUseDto = {
    keys: number;
    bytes: number;
};

export type PermissionsDto = {
    /**
     * Files and folders.
     */
    read?: Array<string>;
    /**
     * Files and folders.
     */
    write?: Array<string>;
    /**
     * It starts programs.
     */
    programs?: boolean;
};

export type DropletDto = {
    id: string;
    title: string;
    summary: string;
    kind: 'compiled' | 'module';
    isInstalled: boolean;
    /**
     * For the caller.
     */
    enabled: boolean;
    actsAs?: 'tool' | 'caller';
    approver?: 'caller' | 'other';
    /**
     * Full names.
     */
    tools: Array<string>;
    /**
     * Titles.
     */
    actions: Array<string>;
    /**
     * For the operator: the logins as which a site's tools act.
     */
    logins?: Array<string>;
    /**
     * This and the rest are of a module.
     */
    status?: 'off' | 'starting' | 'running' | 'stopped' | 'failed';
    /**
     * Why it offers nothing.
     */
    problem?: string;
    /**
     * This and the rest are for the operator.
     */
    leftOut?: Array<LeftOutDto>;
    /**
     * Why its process last ended.
     */
    lastFault?: DropletFaultDto;
    /**
     * The end of what it has printed.
     */
    output?: string;
    /**
     * Not in lists.
     */
    storage?: StorageUseDto;
    /**
     * What its manifest asks for.
     */
    permissions?: PermissionsDto;
    /**
     * Those that the operator has not agreed to, in words.
     */
    asksTo?: Array<string>;
    version?: number;
    minAPI?: string;
    folder?: string;
};

export type InstallDto = {
    /**
     * The absolute path of a module's folder on the API's machine. It is copied.
     */
    folder?: string;
    /**
     * An exported droplet or tool.
     */
    file?: {
        [key: string]: Json;
    };
    /**
     * Updates a droplet that has the same id.
     */
    replace?: boolean;
    /**
     * The login that the file's tools use.
     */
    login?: string;
};

export type ChangeDropletDto = {
    /**
     * True for on, false for off.
     */
    enabled?: boolean;
    /**
     * With `caller`, a call uses its caller's personal login. For an admin.
     */
    actsAs?: 'tool' | 'caller';
    /**
     * With `other`, nobody decides their own call. For an admin.
     */
    approver?: 'caller' | 'other';
    /**
     * The operator agrees to a module's `permissions` by sending them back.
     */
    permissions?: {
        [key: string]: Json;
    };
};

export type NamedToolDto = {
    name: string;
    tool: ToolDefinition | Chain;
};

export type DropletFileDto = {
    format: 1;
    droplet: string;
    /**
     * Its tools and chains.
     */
    tools: Array<NamedToolDto>;
};

export type RunActionDto = {
    /**
     * The action's title, exactly as it is listed.
     */
    title: string;
};

export type ActionMetaDto = {
    /**
     * A module's result is plain text.
     */
    isText?: boolean;
};

export type ActionAnswerDto = {
    /**
     * What the action returned: text, any JSON, or null.
     */
    result: Json;
    meta: ActionMetaDto;
};

export type LimitsInForceDto = {
    concurrency: number;
    requestsPerSecond: number | 'none';
};

export type SiteLimitsDto = {
    /**
     * Requests at once.
     */
    concurrency?: number;
    /**
     * A second's worth may leave at once.
     */
    requestsPerSecond?: number | 'none';
    /**
     * The site is yours, so its robots.txt does not apply. By default, private sites are.
     */
    isOwn?: boolean;
};

export type SiteDto = {
    id: string;
    origin: string;
    /**
     * The operator named it, so it may be on a private network.
     */
    isAllowed: boolean;
    /**
     * Those in force, in each process.
     */
    limits: LimitsInForceDto;
    /**
     * Those that the operator has set.
     */
    ownLimits: SiteLimitsDto;
    createdAt: string;
};

export type NewSiteDto = {
    /**
     * Any address on the site.
     */
    url: string;
};

export type AllowSiteDto = {
    /**
     * False closes a site on a private network to all builds and calls.
     */
    isAllowed: boolean;
};

export type DecisionDto = {
    decision: 'approve' | 'deny';
    /**
     * Why it is denied, for the caller to read.
     */
    reason?: string;
};

export type StandingOrderDto = {
    tool: string;
    /**
     * The version that you looked at. Refused if the tool has another by now.
     */
    version?: number;
    /**
     * Only this app's calls. By default, those of whoever may call the tool.
     */
    client?: string;
    /**
     * The login that it covers. By default, the tool's own.
     */
    login?: string;
    expiresAt?: string;
};

export type StandingApprovalDto = {
    id: string;
    status: 'active' | 'outdated' | 'expired';
    tool: string;
    version: number;
    client?: string;
    login?: string;
    createdAt: string;
    expiresAt?: string;
};

export type MeDto = {
    id: string;
    name: string;
    /**
     * The operator's is empty until it is set.
     */
    email: string;
    roles: Array<'member' | 'builder' | 'approver' | 'admin'>;
    droplets: Array<string> | 'all';
    tools: Array<string> | 'all';
    /**
     * The shared logins that they were given.
     */
    logins: Array<string>;
    /**
     * The first admin, who holds the operator's key.
     */
    isOperator: boolean;
    /**
     * From a restore until an admin confirms them.
     */
    isPaused: boolean;
    /**
     * They have yet to accept their invitation, or to sign in through the provider.
     */
    isInvited: boolean;
    /**
     * Their provider's groups set their roles at each sign-in.
     */
    hasGroupRoles: boolean;
    createdAt: string;
    /**
     * Whether there is nobody but the operator.
     */
    isAlone: boolean;
};

export type KeyedUserDto = {
    id: string;
    name: string;
    /**
     * The operator's is empty until it is set.
     */
    email: string;
    roles: Array<'member' | 'builder' | 'approver' | 'admin'>;
    droplets: Array<string> | 'all';
    tools: Array<string> | 'all';
    /**
     * The shared logins that they were given.
     */
    logins: Array<string>;
    /**
     * The first admin, who holds the operator's key.
     */
    isOperator: boolean;
    /**
     * From a restore until an admin confirms them.
     */
    isPaused: boolean;
    /**
     * They have yet to accept their invitation, or to sign in through the provider.
     */
    isInvited: boolean;
    /**
     * Their provider's groups set their roles at each sign-in.
     */
    hasGroupRoles: boolean;
    createdAt: string;
    /**
     * Shown this once.
     */
    key: string;
};

export type NewUserDto = {
    /**
     * The logins that it may name in a build or a call.
     */
    logins?: Array<string>;
    /**
     * The ids of the only droplets that it may see and use.
     */
    droplets?: Array<string> | 'all';
    /**
     * The full names of the only tools that it may see and use, within its droplets.
     */
    tools?: Array<string> | 'all';
    name: string;
    email: string;
    /**
     * Each implies `member`.
     */
    roles: Array<'member' | 'builder' | 'approver' | 'admin'>;
};

export type UserDto = {
    id: string;
    name: string;
    /**
     * The operator's is empty until it is set.
     */
    email: string;
    roles: Array<'member' | 'builder' | 'approver' | 'admin'>;
    droplets: Array<string> | 'all';
    tools: Array<string> | 'all';
    /**
     * The shared logins that they were given.
     */
    logins: Array<string>;
    /**
     * The first admin, who holds the operator's key.
     */
    isOperator: boolean;
    /**
     * From a restore until an admin confirms them.
     */
    isPaused: boolean;
    /**
     * They have yet to accept their invitation, or to sign in through the provider.
     */
    isInvited: boolean;
    /**
     * Their provider's groups set their roles at each sign-in.
     */
    hasGroupRoles: boolean;
    createdAt: string;
};

export type UserChangesDto = {
    /**
     * The logins that it may name in a build or a call.
     */
    logins?: Array<string>;
    /**
     * The ids of the only droplets that it may see and use.
     */
    droplets?: Array<string> | 'all';
    /**
     * The full names of the only tools that it may see and use, within its droplets.
     */
    tools?: Array<string> | 'all';
    name?: string;
    email?: string;
    /**
     * Each implies `member`.
     */
    roles?: Array<'member' | 'builder' | 'approver' | 'admin'>;
};

export type NewClientDto = {
    /**
     * The logins that it may name in a build or a call.
     */
    logins?: Array<string>;
    /**
     * The ids of the only droplets that it may see and use.
     */
    droplets?: Array<string> | 'all';
    /**
     * The full names of the only tools that it may see and use, within its droplets.
     */
    tools?: Array<string> | 'all';
    /**
     * Whether a tool's own login is closed to it too, unless that is in `logins`.
     */
    isHeldToLogins?: boolean;
    /**
     * REST requests and MCP tool calls, in each API process.
     */
    requestsPerMinute?: number | 'none';
    name: string;
    grants: Array<'droplets' | 'delete' | 'build' | 'watch'>;
};

export type ApprovedClientDto = {
    id: string;
    name: string;
    /**
     * Its owner's id.
     */
    user: string;
    grants: Array<'droplets' | 'delete' | 'build' | 'watch'>;
    logins: Array<string>;
    isHeldToLogins: boolean;
    droplets: Array<string> | 'all';
    tools: Array<string> | 'all';
    requestsPerMinute: number | 'none';
    /**
     * From a restore until the operator confirms it.
     */
    isPaused: boolean;
    createdAt: string;
    /**
     * Shown this once.
     */
    key: string;
};

export type ClientDto = {
    id: string;
    name: string;
    /**
     * Its owner's id.
     */
    user: string;
    grants: Array<'droplets' | 'delete' | 'build' | 'watch'>;
    logins: Array<string>;
    isHeldToLogins: boolean;
    droplets: Array<string> | 'all';
    tools: Array<string> | 'all';
    requestsPerMinute: number | 'none';
    /**
     * From a restore until the operator confirms it.
     */
    isPaused: boolean;
    createdAt: string;
};

export type RightsDto = {
    /**
     * The logins that it may name in a build or a call.
     */
    logins?: Array<string>;
    /**
     * The ids of the only droplets that it may see and use.
     */
    droplets?: Array<string> | 'all';
    /**
     * The full names of the only tools that it may see and use, within its droplets.
     */
    tools?: Array<string> | 'all';
    /**
     * Whether a tool's own login is closed to it too, unless that is in `logins`.
     */
    isHeldToLogins?: boolean;
    /**
     * REST requests and MCP tool calls, in each API process.
     */
    requestsPerMinute?: number | 'none';
    grants?: Array<'droplets' | 'delete' | 'build' | 'watch'>;
};

export type RevokedClientDto = {
    id: string;
    name: string;
    revokedAt: string;
};

export type IntroductionDto = {
    name: string;
    /**
     * What it would like.
     */
    grants?: Array<'droplets' | 'delete' | 'build' | 'watch'>;
    /**
     * Why, for the operator to read.
     */
    reason?: string;
};

export type NewClientRequestDto = {
    id: string;
    status: 'pending' | 'approved' | 'collected' | 'denied' | 'expired';
    /**
     * The app's own word, like `reason`.
     */
    name: string;
    reason?: string;
    /**
     * What it asked for.
     */
    grants: Array<'droplets' | 'delete' | 'build' | 'watch'>;
    /**
     * The IP address that it came from.
     */
    address: string;
    /**
     * The app that approving it made.
     */
    client?: string;
    createdAt: string;
    expiresAt: string;
    /**
     * Collects the key. Shown this once.
     */
    token: string;
};

export type ClientRequestDto = {
    id: string;
    status: 'pending' | 'approved' | 'collected' | 'denied' | 'expired';
    /**
     * The app's own word, like `reason`.
     */
    name: string;
    reason?: string;
    /**
     * What it asked for.
     */
    grants: Array<'droplets' | 'delete' | 'build' | 'watch'>;
    /**
     * The IP address that it came from.
     */
    address: string;
    /**
     * The app that approving it made.
     */
    client?: string;
    createdAt: string;
    expiresAt: string;
};

export type ClientDecisionDto = {
    /**
     * The logins that it may name in a build or a call.
     */
    logins?: Array<string>;
    /**
     * The ids of the only droplets that it may see and use.
     */
    droplets?: Array<string> | 'all';
    /**
     * The full names of the only tools that it may see and use, within its droplets.
     */
    tools?: Array<string> | 'all';
    /**
     * Whether a tool's own login is closed to it too, unless that is in `logins`.
     */
    isHeldToLogins?: boolean;
    /**
     * REST requests and MCP tool calls, in each API process.
     */
    requestsPerMinute?: number | 'none';
    grants?: Array<'droplets' | 'delete' | 'build' | 'watch'>;
    /**
     * Without `grants`, an approval gives only `droplets`.
     */
    decision: 'approve' | 'deny';
    /**
     * In place of the name that the app gave.
     */
    name?: string;
};

export type AuditEntryDto = {
    id: string;
    type: string;
    actor: 'operator' | 'user' | 'app' | 'tooldrop';
    /**
     * The person who acted, or whose app did.
     */
    user?: UserNameDto;
    /**
     * The app that acted, or else the one that it is about.
     */
    client?: string;
    /**
     * That app's name, also once it is revoked.
     */
    clientName?: string;
    /**
     * Of a change, it has `before` and `after`.
     */
    data: {
        [key: string]: Json;
    };
    createdAt: string;
};

export type SettingsDto = {
    /**
     * Whether AI apps may use MCP.
     */
    mcp: boolean;
};

export type SettingsChangesDto = {
    /**
     * While it is off, no app's key works.
     */
    mcp?: boolean;
};

export type ExamDto = {
    passed: boolean;
    /**
     * How many control questions it got right before the first miss.
     */
    right: number;
    of: number;
    /**
     * What the missed one is about.
     */
    missed?: string;
    takenAt: string;
};

export type ModelDto = {
    state: 'off' | 'unreachable' | 'missing' | 'slow' | 'faulty' | 'untested' | 'untrusted' | 'ready';
    /**
     * The state, as a sentence.
     */
    detail: string;
    /**
     * The command that gets a missing model.
     */
    command?: string;
    name?: string;
    api?: 'ollama' | 'openai';
    url?: string;
    exam?: ExamDto;
};

export type RunningDto = {
    status: 'ok';
};

export type ReadyDto = {
    status: 'ready';
};

export type NewWatchDto = {
    /**
     * A label. It is not encrypted.
     */
    name?: string;
    /**
     * Must fit the tool's `inputSchema`.
     */
    input?: {
        [key: string]: Json;
    };
    /**
     * Another login for the tool's site.
     */
    login?: string;
    /**
     * The interval, such as "30s", "15m", "6h" or "1d". At least 5s.
     */
    every?: string;
    /**
     * In place of `every`: five fields, such as "0 9 * * 1-5".
     */
    cron?: string;
    /**
     * Of `cron`, such as "Europe/Berlin". By default UTC.
     */
    timeZone?: string;
    /**
     * Where events go: a URL, or a mail address. Without one they can be polled.
     */
    webhook?: string;
    /**
     * `webhook` is signed JSON, and the others are readable messages. Without it, a mail address and the addresses of slack.com, discord.com and ntfy.sh are recognized.
     */
    format?: 'webhook' | 'slack' | 'teams' | 'discord' | 'ntfy' | 'mail';
    /**
     * true answers with a new `feedUrl`, an Atom feed that needs no key. false revokes it.
     */
    feed?: boolean;
    /**
     * The field or fields that identify a row. Inferred when absent.
     */
    key?: string | Array<string>;
    /**
     * Fields whose changes do not count.
     */
    ignore?: Array<string>;
    /**
     * Sends only the rows that meet all of these.
     */
    where?: Array<{
        field: string;
        is: 'equal' | 'different' | 'containing' | 'below' | 'at_most' | 'above' | 'at_least' | 'filled';
        value?: string | number | boolean;
        ignoreCase?: boolean;
    }>;
    /**
     * Sends a row once, as it comes to meet `where`, and not at each later change.
     */
    crossing?: boolean;
    /**
     * Sends only these kinds of change.
     */
    only?: Array<'created' | 'updated' | 'deleted'>;
    /**
     * Reads only the first rows of a long list.
     */
    limit?: number;
    /**
     * How many runs in a row must fail before `watch.failing` is sent. At first 3.
     */
    failAfter?: number;
    /**
     * A read tool's full name.
     */
    tool: string;
};

export type DeliveryProblemDto = {
    /**
     * The first of the failed attempts.
     */
    since: string;
    /**
     * Failed attempts in a row.
     */
    failures: number;
    /**
     * Of the latest.
     */
    error: string;
    next: string;
};

export type WatchRunDto = {
    at: string;
    /**
     * `filtered`: rows changed, but none that is to be sent.
     */
    outcome: 'baseline' | 'unchanged' | 'changed' | 'filtered' | 'failed';
    durationMs: number;
    /**
     * Of the tool.
     */
    version?: number;
    rowCount?: number;
    /**
     * Given or inferred. Empty for the whole row.
     */
    key?: Array<string>;
    /**
     * Duplicate or missing keys, among others.
     */
    warnings?: Array<string>;
    error?: FailureDto;
};

export type CreatedWatchDto = {
    id: string;
    name?: string;
    tool: string;
    /**
     * Its owner's id.
     */
    user: string;
    /**
     * It has run with a personal login, so others see only its outline.
     */
    isPrivate: boolean;
    /**
     * The app that owns it.
     */
    client?: string;
    status: 'active' | 'failing' | 'paused';
    /**
     * `receiver`: it answered 410.
     */
    pausedBy?: 'request' | 'receiver';
    /**
     * Its tool or login is deleted or switched off, so it cannot run.
     */
    obstacle?: FailureDto;
    every?: string;
    cron?: string;
    timeZone?: string;
    /**
     * Of a chat's address, only the origin.
     */
    webhook?: string;
    format?: 'webhook' | 'slack' | 'teams' | 'discord' | 'ntfy' | 'mail';
    /**
     * Its receiver is not taking its events, so it is `failing`.
     */
    deliveryProblem?: DeliveryProblemDto;
    hasFeed: boolean;
    /**
     * Given once, in the answer to `feed: true`.
     */
    feedUrl?: string;
    input: {
        [key: string]: Json;
    };
    login?: string;
    limit?: number;
    /**
     * Empty when it is inferred.
     */
    key: Array<string>;
    ignore: Array<string>;
    where: Array<{
        field: string;
        is: 'equal' | 'different' | 'containing' | 'below' | 'at_most' | 'above' | 'at_least' | 'filled';
        value?: string | number | boolean;
        ignoreCase?: boolean;
    }>;
    crossing?: boolean;
    only: Array<'created' | 'updated' | 'deleted'>;
    failAfter: number;
    /**
     * Failed runs in a row.
     */
    failures: number;
    pendingDeliveries: number;
    lastRun?: WatchRunDto;
    nextRunAt?: string;
    /**
     * When it last sent a change.
     */
    changedAt?: string;
    createdAt: string;
    /**
     * Signs its events. It is not shown again.
     */
    secret: string;
};

export type WatchDto = {
    id: string;
    name?: string;
    tool: string;
    /**
     * Its owner's id.
     */
    user: string;
    /**
     * It has run with a personal login, so others see only its outline.
     */
    isPrivate: boolean;
    /**
     * The app that owns it.
     */
    client?: string;
    status: 'active' | 'failing' | 'paused';
    /**
     * `receiver`: it answered 410.
     */
    pausedBy?: 'request' | 'receiver';
    /**
     * Its tool or login is deleted or switched off, so it cannot run.
     */
    obstacle?: FailureDto;
    every?: string;
    cron?: string;
    timeZone?: string;
    /**
     * Of a chat's address, only the origin.
     */
    webhook?: string;
    format?: 'webhook' | 'slack' | 'teams' | 'discord' | 'ntfy' | 'mail';
    /**
     * Its receiver is not taking its events, so it is `failing`.
     */
    deliveryProblem?: DeliveryProblemDto;
    hasFeed: boolean;
    /**
     * Given once, in the answer to `feed: true`.
     */
    feedUrl?: string;
    input: {
        [key: string]: Json;
    };
    login?: string;
    limit?: number;
    /**
     * Empty when it is inferred.
     */
    key: Array<string>;
    ignore: Array<string>;
    where: Array<{
        field: string;
        is: 'equal' | 'different' | 'containing' | 'below' | 'at_most' | 'above' | 'at_least' | 'filled';
        value?: string | number | boolean;
        ignoreCase?: boolean;
    }>;
    crossing?: boolean;
    only: Array<'created' | 'updated' | 'deleted'>;
    failAfter: number;
    /**
     * Failed runs in a row.
     */
    failures: number;
    pendingDeliveries: number;
    lastRun?: WatchRunDto;
    nextRunAt?: string;
    /**
     * When it last sent a change.
     */
    changedAt?: string;
    createdAt: string;
};

export type WatchChangesDto = {
    /**
     * A label. It is not encrypted.
     */
    name?: string;
    /**
     * Must fit the tool's `inputSchema`.
     */
    input?: {
        [key: string]: Json;
    };
    /**
     * Another login for the tool's site.
     */
    login?: string;
    /**
     * The interval, such as "30s", "15m", "6h" or "1d". At least 5s.
     */
    every?: string;
    /**
     * In place of `every`: five fields, such as "0 9 * * 1-5".
     */
    cron?: string;
    /**
     * Of `cron`, such as "Europe/Berlin". By default UTC.
     */
    timeZone?: string;
    /**
     * Where events go: a URL, or a mail address. Without one they can be polled.
     */
    webhook?: string;
    /**
     * `webhook` is signed JSON, and the others are readable messages. Without it, a mail address and the addresses of slack.com, discord.com and ntfy.sh are recognized.
     */
    format?: 'webhook' | 'slack' | 'teams' | 'discord' | 'ntfy' | 'mail';
    /**
     * true answers with a new `feedUrl`, an Atom feed that needs no key. false revokes it.
     */
    feed?: boolean;
    /**
     * The field or fields that identify a row. Inferred when absent.
     */
    key?: string | Array<string>;
    /**
     * Fields whose changes do not count.
     */
    ignore?: Array<string>;
    /**
     * Sends only the rows that meet all of these.
     */
    where?: Array<{
        field: string;
        is: 'equal' | 'different' | 'containing' | 'below' | 'at_most' | 'above' | 'at_least' | 'filled';
        value?: string | number | boolean;
        ignoreCase?: boolean;
    }>;
    /**
     * Sends a row once, as it comes to meet `where`, and not at each later change.
     */
    crossing?: boolean;
    /**
     * Sends only these kinds of change.
     */
    only?: Array<'created' | 'updated' | 'deleted'>;
    /**
     * Reads only the first rows of a long list.
     */
    limit?: number;
    /**
     * How many runs in a row must fail before `watch.failing` is sent. At first 3.
     */
    failAfter?: number;
};

export type UpdatedRowDto = {
    before: {
        [key: string]: Json;
    };
    after: {
        [key: string]: Json;
    };
};

export type WatchedRowsDto = {
    watch: string;
    tool: string;
    created: Array<{
        [key: string]: Json;
    }>;
    updated: Array<UpdatedRowDto>;
    deleted: Array<{
        [key: string]: Json;
    }>;
    warnings?: Array<string>;
};

export type RowsEventDto = {
    /**
     * The same as its `webhook-id`.
     */
    id: string;
    /**
     * Counts the watch's events from 1, without gaps.
     */
    sequence: number;
    timestamp: string;
    type: 'watch.changed';
    data: WatchedRowsDto;
};

export type WatchFailuresDto = {
    watch: string;
    tool: string;
    /**
     * Failed runs in a row.
     */
    failures: number;
    error?: FailureDto;
};

export type FailuresEventDto = {
    /**
     * The same as its `webhook-id`.
     */
    id: string;
    /**
     * Counts the watch's events from 1, without gaps.
     */
    sequence: number;
    timestamp: string;
    type: 'watch.failing' | 'watch.recovered';
    data: WatchFailuresDto;
};

export type AttemptDto = {
    at: string;
    durationMs: number;
    /**
     * The receiver's HTTP status, if it answered.
     */
    status?: number;
    /**
     * Absent when the receiver took the event.
     */
    error?: string;
};

export type DeliveryDto = {
    /**
     * The `webhook-id` of every attempt.
     */
    id: string;
    type: 'watch.changed' | 'watch.failing' | 'watch.recovered' | 'tool.degraded' | 'tool.healed' | 'approval.pending' | 'client.requested' | 'job.waiting' | 'webhook.test';
    /**
     * Counts events from 1. A test has none.
     */
    sequence?: number;
    status: 'pending' | 'delivered' | 'failed' | 'unsent';
    attempts: Array<AttemptDto>;
    /**
     * When its day of retries began.
     */
    queuedAt: string;
    /**
     * At the earliest: it waits for earlier events.
     */
    nextAttemptAt?: string;
    /**
     * When the event happened.
     */
    timestamp: string;
};

export type RotateSecretDto = {
    /**
     * How long the old secret still signs, beside the new one.
     */
    overlapSeconds?: number;
};

export type SecretDto = {
    /**
     * It is not shown again.
     */
    secret: string;
    /**
     * When the old secret stops signing.
     */
    previousUntil?: string;
};

export type DeliveryDetailDto = {
    /**
     * The `webhook-id` of every attempt.
     */
    id: string;
    type: 'watch.changed' | 'watch.failing' | 'watch.recovered' | 'tool.degraded' | 'tool.healed' | 'approval.pending' | 'client.requested' | 'job.waiting' | 'webhook.test';
    /**
     * Counts events from 1. A test has none.
     */
    sequence?: number;
    status: 'pending' | 'delivered' | 'failed' | 'unsent';
    attempts: Array<AttemptDto>;
    /**
     * When its day of retries began.
     */
    queuedAt: string;
    /**
     * At the earliest: it waits for earlier events.
     */
    nextAttemptAt?: string;
    /**
     * When the event happened.
     */
    timestamp: string;
    data?: {
        [key: string]: Json;
    };
};

export type SetWebhookDto = {
    /**
     * Where notices go: a URL, or a mail address.
     */
    url: string;
    /**
     * `webhook` is signed JSON, and the others are readable messages. Without it, a mail address and the addresses of slack.com, discord.com and ntfy.sh are recognized.
     */
    format?: 'webhook' | 'slack' | 'teams' | 'discord' | 'ntfy' | 'mail';
};

export type WebhookDto = {
    /**
     * Of a chat's address, only the origin.
     */
    url: string;
    format: 'webhook' | 'slack' | 'teams' | 'discord' | 'ntfy' | 'mail';
    /**
     * The receiver is not taking notices.
     */
    deliveryProblem?: DeliveryProblemDto;
    /**
     * The receiver has answered 410. Notices wait until it is set again.
     */
    isGone: boolean;
    pendingDeliveries: number;
    /**
     * Given once, when the webhook is first set.
     */
    secret?: string;
};

export type ReceiverDto = {
    id: string;
    /**
     * Or a `mailto:` address.
     */
    origin: string;
    createdAt: string;
};

export type OAuthRequestDto = {
    id: string;
    /**
     * The app's own word.
     */
    name: string;
    /**
     * The host of its metadata document, if it has one.
     */
    publisher?: string;
    /**
     * What it asked for.
     */
    grants: Array<'droplets' | 'delete' | 'build' | 'watch'>;
    /**
     * Who gets the access: a host, or the scheme of a program.
     */
    recipient: string;
    /**
     * Whether that is a program on the person's own computer.
     */
    isLocal: boolean;
    expiresAt: string;
};

export type OAuthAnswerDto = {
    /**
     * Where the browser goes next. It holds the app's code.
     */
    redirectUrl: string;
};

export type ExportOrderDto = {
    /**
     * The folder's present sites.json, whose names stay.
     */
    sitesFile?: {
        [key: string]: Json;
    };
    /**
     * Also gives the tools that need choices or texts from behind a login.
     */
    withChoices?: boolean;
};

export type ExportedDto = {
    /**
     * The JSON of each file, by its path in the folder.
     */
    files: {
        [key: string]: Json;
    };
    /**
     * The paths of what has been deleted here.
     */
    removed: Array<string>;
    leftOut: Array<{
        path: string;
        reason: string;
    }>;
};

export type FolderOrderDto = {
    /**
     * The JSON of each file, by its path in the folder.
     */
    files: {
        [key: string]: Json;
    };
    /**
     * By a site's name: its address here, with any path prefix.
     */
    sites?: {
        [key: string]: string;
    };
    /**
     * By a login's name in the files: the id or name of a shared login here.
     */
    logins?: {
        [key: string]: string;
    };
    /**
     * By a watch's DROPLET/NAME: the address that it posts to here.
     */
    webhooks?: {
        [key: string]: string;
    };
    /**
     * By a tool's full name: an input that has rows here.
     */
    examples?: {
        [key: string]: {
            [key: string]: unknown;
        };
    };
    /**
     * Each site that has no address here has the one in sites.json.
     */
    sitesAsWritten?: boolean;
    /**
     * The folder replaces what has changed here.
     */
    overwrite?: boolean;
    /**
     * Deletes the tools and watches that were taken out of the folder's droplets.
     */
    prune?: boolean;
};

export type PlanStepDto = {
    path: string;
    /**
     * `ahead` has changed here alone, and `extra` is not in the folder.
     */
    action: 'same' | 'add' | 'change' | 'remove' | 'ahead' | 'conflict' | 'extra';
    /**
     * A tool's full name.
     */
    tool?: string;
    /**
     * Why it cannot be applied.
     */
    problem?: string;
    note?: string;
    /**
     * Of a tool that can be tried on its site.
     */
    trial?: 'needed' | 'possible';
    /**
     * Where the two differ: the file as an export would write it.
     */
    here?: {
        [key: string]: Json;
    };
    /**
     * Where the two differ: the folder's file.
     */
    file?: {
        [key: string]: Json;
    };
    /**
     * A new watch's signing secret. It is shown this once.
     */
    secret?: string;
};

export type PlanDto = {
    sites: Array<{
        name: string;
        home: string;
        address: string;
    }>;
    logins: Array<{
        name: string;
        id: string;
    }>;
    steps: Array<PlanStepDto>;
};

export type TrialsOrderDto = {
    /**
     * The JSON of each file, by its path in the folder.
     */
    files: {
        [key: string]: Json;
    };
    /**
     * By a site's name: its address here, with any path prefix.
     */
    sites?: {
        [key: string]: string;
    };
    /**
     * By a login's name in the files: the id or name of a shared login here.
     */
    logins?: {
        [key: string]: string;
    };
    /**
     * By a watch's DROPLET/NAME: the address that it posts to here.
     */
    webhooks?: {
        [key: string]: string;
    };
    /**
     * By a tool's full name: an input that has rows here.
     */
    examples?: {
        [key: string]: {
            [key: string]: unknown;
        };
    };
    /**
     * Each site that has no address here has the one in sites.json.
     */
    sitesAsWritten?: boolean;
    /**
     * The folder replaces what has changed here.
     */
    overwrite?: boolean;
    /**
     * Deletes the tools and watches that were taken out of the folder's droplets.
     */
    prune?: boolean;
    /**
     * Full names.
     */
    tools: Array<string>;
};

export type TrialsDto = {
    /**
     * By a tool's full name: its job's id.
     */
    trials: {
        [key: string]: string;
    };
};

export type ApplyDto = {
    /**
     * The JSON of each file, by its path in the folder.
     */
    files: {
        [key: string]: Json;
    };
    /**
     * By a site's name: its address here, with any path prefix.
     */
    sites?: {
        [key: string]: string;
    };
    /**
     * By a login's name in the files: the id or name of a shared login here.
     */
    logins?: {
        [key: string]: string;
    };
    /**
     * By a watch's DROPLET/NAME: the address that it posts to here.
     */
    webhooks?: {
        [key: string]: string;
    };
    /**
     * By a tool's full name: an input that has rows here.
     */
    examples?: {
        [key: string]: {
            [key: string]: unknown;
        };
    };
    /**
     * Each site that has no address here has the one in sites.json.
     */
    sitesAsWritten?: boolean;
    /**
     * The folder replaces what has changed here.
     */
    overwrite?: boolean;
    /**
     * Deletes the tools and watches that were taken out of the folder's droplets.
     */
    prune?: boolean;
    /**
     * By full name: the job that passed each tool whose `trial` is `needed`.
     */
    trials?: {
        [key: string]: string;
    };
};

export type AboutDto = {
    version: string;
    temporalUiUrl?: string;
    /**
     * Runs `tooldrop` on the API's machine, if possible without PATH.
     */
    command: Array<string>;
};

export type TimeStepDto = {
    calls: number;
    errors: number;
    /**
     * Of the calls that succeeded, like `p95Ms`.
     */
    p50Ms?: number;
    p95Ms?: number;
    /**
     * When it began.
     */
    at: string;
};

export type StatisticsDto = {
    calls: number;
    errors: number;
    /**
     * Of the calls that succeeded, like `p95Ms`.
     */
    p50Ms?: number;
    p95Ms?: number;
    stepMs: number;
    /**
     * Oldest first, without gaps.
     */
    steps: Array<TimeStepDto>;
};

export type ScreenshotDto = {
    takenAt: string;
    jpeg: string;
};

export type ScheduleLinkDto = {
    /**
     * Its page in Temporal's UI, if that has a known address.
     */
    url?: string;
};

export type InvitationDto = {
    user: UserDto;
    /**
     * Works once. Shown this once.
     */
    url: string;
    expiresAt: string;
};

export type SessionDto = {
    /**
     * Works as its person's key does, until it expires.
     */
    token: string;
    expiresAt: string;
};

export type JoinedUserDto = {
    id: string;
    name: string;
    /**
     * The operator's is empty until it is set.
     */
    email: string;
    roles: Array<'member' | 'builder' | 'approver' | 'admin'>;
    droplets: Array<string> | 'all';
    tools: Array<string> | 'all';
    /**
     * The shared logins that they were given.
     */
    logins: Array<string>;
    /**
     * The first admin, who holds the operator's key.
     */
    isOperator: boolean;
    /**
     * From a restore until an admin confirms them.
     */
    isPaused: boolean;
    /**
     * They have yet to accept their invitation, or to sign in through the provider.
     */
    isInvited: boolean;
    /**
     * Their provider's groups set their roles at each sign-in.
     */
    hasGroupRoles: boolean;
    createdAt: string;
    /**
     * Shown this once.
     */
    key: string;
    session: SessionDto;
};

export type ProviderDto = {
    /**
     * Absent unless there is a provider.
     */
    host?: string;
};

export type ProviderSignInDto = {
    /**
     * Where the browser goes.
     */
    url: string;
    /**
     * The browser keeps it until it is back.
     */
    secret: string;
};

export type ProviderAnswerDto = {
    /**
     * What the browser came back with, after `/#/oidc/`.
     */
    answer: string;
    secret: string;
};

export type ManualPageDto = {
    markdown: string;
};

export type PageOrderDto = {
    /**
     * Where a build would start.
     */
    url: string;
    /**
     * With it or with `inputs`, the way to the rows is explored as in a build.
     */
    task?: string;
    /**
     * As in a build.
     */
    inputs?: {
        [key: string]: Json;
    };
    /**
     * A login's id.
     */
    login?: string;
    /**
     * A Chrome DevTools Recorder export, whose last page is pictured.
     */
    recording?: {
        [key: string]: Json;
    };
    /**
     * A HAR file, for its session.
     */
    har?: {
        [key: string]: Json;
    } | string;
    /**
     * The text of "Copy as cURL", for its session.
     */
    curl?: string;
};

export type CellDto = {
    list: number;
    row: number;
    column: number;
};

export type BoxDto = {
    text: string;
    x: number;
    y: number;
    width: number;
    height: number;
    /**
     * What the page calls it.
     */
    label?: string;
    /**
     * The address of the link that it lies in.
     */
    link?: string;
    /**
     * Where it stands in a list.
     */
    cell?: CellDto;
};

export type PictureDto = {
    url: string;
    takenAt: string;
    jpeg: string;
    width: number;
    height: number;
    /**
     * Each text that it shows, in the page's order.
     */
    boxes: Array<BoxDto>;
    /**
     * The page goes on above or below.
     */
    isCut: boolean;
    /**
     * It offers to sign in, and not to sign out.
     */
    looksSignedOut: boolean;
};

export type CallPictureDto = {
    input?: {
        [key: string]: Json;
    };
    /**
     * Which row of the result the page should show.
     */
    position?: number;
};

export type PicturedResultDto = {
    input: {
        [key: string]: Json;
    };
    rows: Array<{
        [key: string]: Json;
    }>;
    hasMore: boolean;
};

export type JobPictureDto = {
    url: string;
    takenAt: string;
    jpeg: string;
    width: number;
    height: number;
    /**
     * Each text that it shows, in the page's order.
     */
    boxes: Array<BoxDto>;
    /**
     * The page goes on above or below.
     */
    isCut: boolean;
    /**
     * It offers to sign in, and not to sign out.
     */
    looksSignedOut: boolean;
    /**
     * The id of the question that it is for.
     */
    question?: string;
    /**
     * What the job's version gave when it was taken.
     */
    result?: PicturedResultDto;
};

export type SignInLinkDto = {
    /**
     * Opens the dashboard once, as the caller. It does not hold their key.
     */
    url: string;
    expiresAt: string;
};

export type ToolFailureDto = {
    tool: string;
    during: 'call' | 'test';
    at: string;
    error: FailureDto;
};

export type DependentsDto = {
    /**
     * Full names.
     */
    tools: Array<string>;
    watches: Array<string>;
    /**
     * That have called the tool, or were given the login.
     */
    apps: Array<string>;
    /**
     * How many calls wait for approval.
     */
    approvals: number;
};

export type ReadingDto = {
    field: string;
    value: Json;
    /**
     * The body of the correction that chooses this reading.
     */
    correction: Correction;
};

export type Problem = {
    /**
     * The status code's phrase.
     */
    title: string;
    status: number;
    /**
     * Stable, for programs.
     */
    code: 'unauthorized' | 'forbidden' | 'login_required' | 'not_found' | 'unknown_tool' | 'ambiguous' | 'conflict' | 'needs_confirmation' | 'invalid_input' | 'invalid_recipe' | 'recording_failed' | 'build_failed' | 'write_rejected' | 'rate_limited' | 'cancelled' | 'internal_error' | 'site_unavailable' | 'site_refused' | 'blocked' | 'recipe_failed' | 'droplet_failed' | 'signed_out' | 'limit_exceeded' | 'outcome_unknown' | 'overloaded' | 'browser_unavailable' | 'service_unavailable' | 'timeout';
    /**
     * The cause, for people.
     */
    detail: string;
    /**
     * What to do now, as a sentence that names routes.
     */
    next: string;
    /**
     * What to do now, for programs.
     */
    remedy: RemedyDto;
    /**
     * The heal that deals with the failure.
     */
    job?: string;
    /**
     * The dashboard's page on which the caller gives or renews their own login.
     */
    connectUrl?: string;
    /**
     * With the code `ambiguous`: both readings of the value.
     */
    readings?: Array<ReadingDto>;
    /**
     * Seconds after which another try may succeed, as in the header Retry-After.
     */
    retryAfter?: number;
    /**
     * As in the header X-Request-Id. It leads to the run and to the server's log.
     */
    requestId: string;
};

/**
 * A tool as it is exported and imported.
 */
export type ToolFile = {
    /**
     * The version of the file's format.
     */
    format: 1;
    /**
     * The id of the droplet that the tool belongs to.
     */
    droplet: string;
    /**
     * The tool's full name is `droplet_<droplet>_<name>`, and has at most 64 characters.
     */
    name: string;
    tool: ToolDefinition;
};

/**
 * One version of a tool: all that is needed to call it.
 */
export type ToolDefinition = {
    /**
     * The tool's name for people.
     */
    title: string;
    /**
     * Says what the tool does, for people and for models.
     */
    summary: string;
    /**
     * Whether the tool only reads, or changes the site.
     */
    authority: 'read' | 'write';
    /**
     * The write destroys something.
     */
    isDestructive?: boolean;
    /**
     * The site changes the records that a call opens, as it marks a mail as read. Such a tool is never tested.
     */
    marksRecords?: boolean;
    /**
     * The site's page sends the inputs in a form by POST, which is known to only read.
     */
    postsSearch?: boolean;
    /**
     * The origin that `{{site}}` stands for.
     */
    site: string;
    /**
     * Requests may go only to these origins, which include `site`.
     */
    origins: Array<string>;
    /**
     * A browser does not wait for open requests to these third parties, which bring no rows.
     */
    unawaited?: Array<string>;
    /**
     * The JSON Schema of a call's input, which is an object.
     */
    inputSchema: {
        [key: string]: Json;
    };
    /**
     * The JSON Schema of the result: an array of objects for a list, or an object for a single record.
     */
    outputSchema: {
        [key: string]: Json;
    };
    /**
     * The program that a call runs.
     */
    recipe: Recipe;
    /**
     * A `browser_script` that answers when the recipe fails.
     */
    fallback?: Recipe;
    /**
     * Inputs that had rows when the tool was built. They tell a true empty answer from a broken tool.
     */
    examples: Array<{
        [key: string]: Json;
    }>;
    /**
     * What good results were like. A build or a validation learns this, and a tool without it runs without it.
     */
    checks?: Checks;
    /**
     * What users have taught the tool, oldest first. A later version is held to each while the site shows its rows.
     */
    corrections?: Array<Correction>;
};

export type Json = string | number | boolean | null | Array<Json> | {
    [key: string]: Json;
};

export type Steps = Array<Step>;

/**
 * One step of a recipe. `op` says which kind it is.
 */
export type Step = HttpStep | LinkStep | MapStep | SelectStep | LookupStep | EachStep | ExpectStep | GotoStep | ClickStep | FillStep | ChooseStep | PressStep | ScrollStep | WaitStep | ReadStep;

/**
 * Sends a request, and gives its answers as the pages for the next step.
 */
export type HttpStep = {
    op: 'http';
    /**
     * By default it is `GET`, or `POST` with a body.
     */
    method?: 'GET' | 'HEAD' | 'POST' | 'PUT' | 'PATCH' | 'DELETE';
    /**
     * The address. It starts with `{{site}}`, `/` or a literal origin, or is one `vars`, `row` or `loop` placeholder.
     */
    url: Template;
    /**
     * These are added to the address.
     */
    query?: Parameters;
    /**
     * The request's headers, by name.
     */
    headers?: {
        [key: string]: Template;
    };
    /**
     * A JSON body. Its strings are templates, and one that is a single placeholder takes the value's own type. A step has at most one body.
     */
    json?: Json;
    /**
     * A body that is sent as a URL-encoded form.
     */
    form?: Parameters;
    /**
     * A body that is sent as a multipart form.
     */
    multipart?: Parameters;
    /**
     * The encoding of `query` and `form`, when it is not UTF-8.
     */
    charset?: string;
    /**
     * How a space is written in the query, when it is not `+`.
     */
    spaces?: '%20';
    /**
     * These are read from each page into `{{vars.*}}`. A value that the first page lacks is an error.
     */
    save?: {
        [key: string]: Field;
    };
    /**
     * The names in `save` that a page may lack.
     */
    optional?: Array<string>;
    /**
     * The step gives no pages if this gives no text.
     */
    when?: Template;
    /**
     * Gets the list's further pages.
     */
    paginate?: Paging;
    /**
     * Marks the step of a write tool that changes the site, and each earlier step of its form.
     */
    write?: Write;
    /**
     * Marks a recipe's last step, whose answer is a file.
     */
    download?: Download;
};

/**
 * Text with placeholders: `{{site}}`, `{{input.x}}`, `{{session.x}}`, `{{vars.x}}`, `{{loop.x}}`, `{{row.x}}` or `{{now.iso}}`. Filters follow a bar, as in `{{input.name|lower|path}}`.
 */
export type Template = string;

/**
 * Values by name. A list repeats the name.
 */
export type Parameters = {
    [key: string]: Template | Array<Template>;
};

/**
 * A JSONPath (a string that starts with `$`), a CSS selector (any other string) or a reader.
 */
export type Field = string | Reader;

/**
 * Where one value is, seen from a row or from a whole page. It uses one source: JSON, `linked`, `key`, HTML, `header` or `cookie`.
 */
export type Reader = {
    /**
     * A JSONPath from the row. The value keeps its JSON type, and `""` becomes null. A path with `*`, a slice or a union gives a list.
     */
    path?: string;
    /**
     * Reads the member's name, when the rows are the members of an object.
     */
    key?: boolean;
    /**
     * Where the page has the JSON that `path` is a path in.
     */
    embedded?: Embedded;
    /**
     * Reads the page's JSON-LD by a type and its properties, such as `Product.offers.price`.
     */
    linked?: string;
    /**
     * Starts at the row's cell under this table header, or at this index from 0. Merged cells are counted, but a table whose only row is one merged cell has no rows.
     */
    column?: string | number;
    /**
     * Starts at what follows the element with this text, such as a `th`'s cell or a `dt`'s `dd`. A colon is ignored.
     */
    label?: string;
    /**
     * Starts at the nearest match of this selector that precedes or contains the row, such as its section's heading.
     */
    before?: string;
    /**
     * Selects below the start, and the first match that gives a value wins. Without it, the start itself is read.
     */
    css?: string;
    /**
     * Keeps the matches whose text, `aria-label`, `title` or `value` fits this pattern.
     */
    named?: string;
    /**
     * Reads this attribute in place of the text.
     */
    attribute?: string;
    /**
     * Reads the element's own text, without that of its children.
     */
    own?: boolean;
    /**
     * Leaves out the text of the element's children that match this selector, such as a badge.
     */
    except?: string;
    /**
     * Reads the tooltip of a text that has one, and the text itself otherwise.
     */
    tooltip?: boolean;
    /**
     * `value` reads a form's control: its text, its chosen option, or `true` or `false` for a checkbox. `label` reads the label of a checkbox or a radio button.
     */
    control?: 'value' | 'label';
    /**
     * Keeps only this match, counted from 0, or from -1 at the end.
     */
    nth?: number;
    /**
     * Reads every match, with this text between them.
     */
    join?: string;
    /**
     * Reads the address of an image, also of one that a script loads late.
     */
    image?: boolean;
    /**
     * Reads this header of the response.
     */
    header?: string;
    /**
     * Reads this cookie.
     */
    cookie?: string;
    /**
     * Gives a list with the value of every match, or `[]`. Transforms apply to each entry.
     */
    all?: boolean;
    /**
     * With `all`, each match is several entries with this text between them. `\n` splits at `<br>`.
     */
    split?: string;
    /**
     * With `all`, looks only under the heading with this text, up to the next heading of its rank.
     */
    section?: string;
    /**
     * Makes an object of the match, or with `all` of each match. Its fields are read as from a row.
     */
    fields?: {
        [key: string]: Field;
    };
    /**
     * These are applied to the value in order.
     */
    transforms?: Array<Transform>;
    /**
     * The place must exist, though it may be empty: in `every` row, or in `some` row of a result.
     */
    required?: 'every' | 'some';
    /**
     * For a value that is found by its position, there must be this many like places, such as the row's cells for a `column`.
     */
    among?: number;
    /**
     * Matches that give different values are `ambiguous`, where otherwise the first would win.
     */
    single?: boolean;
    /**
     * Other readers of the same value. The call is `ambiguous` if most of those that give a value give another.
     */
    rivals?: Array<Reader>;
};

/**
 * JSON inside an HTML page.
 */
export type Embedded = {
    /**
     * Selects the elements to look in. The first that has JSON is read.
     */
    css: string;
    /**
     * The JSON is in this attribute, and not in the element's text.
     */
    attribute?: string;
    /**
     * The JSON starts after this text.
     */
    after?: string;
    /**
     * Turns other data into plain JSON. `json-ld` gives the things of all the page's JSON-LD, in a list for each type. `flight` gives the rows that React Server Components push, each after `after`. `devalue` unfolds Nuxt's flat list.
     */
    format?: 'json-ld' | 'flight' | 'devalue';
};

/**
 * Changes a value after it is read. Null passes through, and a value that cannot be read is `recipe_failed`.
 */
export type Transform = {
    op: 'trim';
} | {
    op: 'case';
    /**
     * The case to write.
     */
    to: 'upper' | 'lower' | 'title';
} | {
    op: 'number';
    /**
     * The sign before the decimals.
     */
    decimal?: '.' | ',';
    /**
     * The number is divided by this, such as 100 for cents.
     */
    divideBy?: number;
    /**
     * What follows a colon counts in sixtieths, so `2:30` is 2.5.
     */
    sixtieths?: boolean;
    /**
     * All that may stand around the number, such as `$` or `kg`. Anything else is an error.
     */
    units?: Array<string>;
} | {
    op: 'date';
    /**
     * How the site writes it: `iso`, `seconds`, `millis` or a Unicode pattern such as `d MMM yyyy`. `yy` is the year nearest to now, and no year means this year.
     */
    from: string;
    /**
     * How to write it, in the same terms. `iso` writes a time and a zone only if the source has them.
     */
    to: string;
    /**
     * The language in which a month's name is sought first. Otherwise it is read in English, or in any language if all that have it agree.
     */
    locale?: string;
} | {
    op: 'url';
    /**
     * Gives this query parameter's value instead.
     */
    param?: string;
} | {
    op: 'decode';
} | {
    op: 'pattern';
    /**
     * A regular expression in RE2 syntax. It sees the text with its line breaks.
     */
    pattern: string;
} | {
    op: 'lookup';
    /**
     * What to give for each value.
     */
    table: {
        [key: string]: Json;
    };
} | {
    op: 'text';
    /**
     * The value is markup, and its text is given.
     */
    html?: boolean;
};

/**
 * How a request gets a list's further pages.
 */
export type Paging = CounterPaging | CursorPaging | LinkPaging | FormPaging;

/**
 * Counts pages. Without `until`, a page with no rows or with the same rows again ends the list.
 */
export type CounterPaging = {
    /**
     * The number is in `{{loop.<var>}}`.
     */
    var: string;
    /**
     * The first page's number.
     */
    start: number;
    /**
     * What is added for each page. By default it is 1.
     */
    step?: number;
    /**
     * A test that is true on the last page, such as `$.meta.hasNextPage == false`, `$.page >= $.pages` or `$.items.length < 20`.
     */
    until?: string;
    /**
     * The statuses by which the site refuses a page past the end.
     */
    pastEnd?: Array<number>;
};

/**
 * Sends a value from the page before. The list ends when there is none, or when `until` holds.
 */
export type CursorPaging = {
    /**
     * The cursor is in `{{loop.<var>}}`. A parameter that is only this is left out while there is none.
     */
    var: string;
    /**
     * Where a page has the next page's cursor.
     */
    cursor: Field;
    /**
     * The first page's cursor.
     */
    start?: Template;
    /**
     * A test that is true on the last page, such as `$.meta.hasNextPage == false`, `$.page >= $.pages` or `$.items.length < 20`.
     */
    until?: string;
};

/**
 * Follows a link until it is missing, is disabled or leads to no other page.
 */
export type LinkPaging = {
    /**
     * The next page's address. An element gives its `href`, and `{"header": "link"}` gives that of `rel="next"`.
     */
    next: Field;
    /**
     * Of the controls that are found, the one with the next number is used.
     */
    numbered?: Numbering;
    /**
     * A page without rows that a control led to is asked for again, and is then an error. `false` says that the site's controls lead past its end.
     */
    promises?: boolean;
    /**
     * With `promises`, a page without rows that has this ends the list.
     */
    ending?: Field;
};

/**
 * Where controls have the number of the page that they lead to. With neither `parameter` nor `path`, it is their caption.
 */
export type Numbering = {
    /**
     * The number is this parameter of the control's address, or this field of its form.
     */
    parameter?: string;
    /**
     * The number is the group of this pattern, at the end of the address's path.
     */
    path?: string;
    /**
     * The first page's number.
     */
    start: number;
    /**
     * The number counts rows, so the least one above a page's own is the next. Otherwise a gap is an error.
     */
    isOffset?: boolean;
};

/**
 * Sends the form of a control as a browser would, for as long as the control is there and enabled.
 */
export type FormPaging = {
    /**
     * Finds the control that leads to the next page.
     */
    submit: Reader;
    /**
     * The form's selector, when the control is not inside it.
     */
    form?: string;
    /**
     * Form values that the page's script would set. They are read from the control.
     */
    set?: {
        [key: string]: Field;
    };
    /**
     * Of the controls that are found, the one with the next number is used.
     */
    numbered?: Numbering;
    /**
     * A page without rows that a control led to is asked for again, and is then an error. `false` says that the site's controls lead past its end.
     */
    promises?: boolean;
    /**
     * With `promises`, a page without rows that has this ends the list.
     */
    ending?: Field;
};

/**
 * How a request that changes the site is made and previewed.
 */
export type Write = {
    /**
     * Selects a form on the page before. Its fields are sent as they are then, but for those that the step gives itself.
     */
    form?: string;
    /**
     * The form's other fields when the tool was built, for previews. A value that varies or is secret is null.
     */
    seen?: {
        [key: string]: string | null;
    };
    /**
     * These fields of the form are not sent.
     */
    omit?: Array<string>;
    /**
     * The browser steps before make the request. It is held back, and sent only if it is what this step describes.
     */
    fromPage?: boolean;
    /**
     * With `fromPage`, the page may send these requests because they only read, such as `POST /api/lookup`.
     */
    reads?: Array<string>;
    /**
     * With `fromPage`, these are the earlier steps of the form, named as `reads` are. Each passes once.
     */
    steps?: Array<string>;
    /**
     * The inputs that replace a value of the record, each with where that value is found.
     */
    edits?: {
        [key: string]: PresentValue;
    };
    /**
     * The inputs that are files.
     */
    uploads?: Array<{
        /**
         * The input's name.
         */
        input: string;
        /**
         * The multipart field that holds the file's name. Without it, the file is the whole body.
         */
        field?: string;
    }>;
    /**
     * The result's `id` and `url` are the record's, or else null.
     */
    namesRecord?: boolean;
};

/**
 * Where a record's value is found before an edit. It has one of `field`, `action` and `read`.
 */
export type PresentValue = {
    /**
     * The value is in this field of the write's form.
     */
    field?: string;
    /**
     * The value is in the control of the browser action with this index.
     */
    action?: number;
    /**
     * How the input is written there, if not as it is.
     */
    as?: Template;
    /**
     * The value is the field `value` that this `map` or `select` step reads on a page.
     */
    read?: MapStep | SelectStep;
};

/**
 * Reads rows from the JSON of every page of the step before.
 */
export type MapStep = {
    op: 'map';
    /**
     * The JSONPath of the rows. What its last `[*]`, `.*` or slice ranges over must exist. A path without one gives one record.
     */
    path: string;
    /**
     * Where the page has the JSON, if the response is HTML.
     */
    embedded?: Embedded;
    /**
     * Sorts each page's rows.
     */
    order?: {
        /**
         * The field to sort by. Digits are sorted by their value.
         */
        by?: string;
        /**
         * The greatest comes first. Without `by`, the rows are reversed.
         */
        descending?: boolean;
    };
    /**
     * The result's fields. One that is not found is null, and a place with none of them is no row.
     */
    fields: {
        [key: string]: Field;
    };
    /**
     * Fields for `where`, `distinct` and `each` that stay out of the result.
     */
    locals?: {
        [key: string]: Field;
    };
    /**
     * A row is kept only if all of these hold.
     */
    where?: Array<Condition>;
    /**
     * The field or local that identifies a record. A record that was seen before is dropped, and one that then says something else is an error.
     */
    distinct?: string;
    /**
     * The count that the first page states. If it is there and every page was read, the rows before `where` must be as many.
     */
    total?: Field;
    /**
     * The site's own "nothing here". A page that has it gives no rows, whatever else it shows.
     */
    empty?: Field;
};

/**
 * A test of a row.
 */
export type Condition = {
    /**
     * The field or local to test. A list passes if one of its items does.
     */
    field: string;
    /**
     * Texts are compared with white space collapsed. The two bounds compare numbers or ISO dates.
     */
    is: 'equal' | 'different' | 'containing' | 'at_least' | 'at_most' | 'filled';
    /**
     * What to compare with. A condition on an input that is left out holds.
     */
    value?: Template;
    /**
     * Upper and lower case count as the same.
     */
    ignoreCase?: boolean;
    /**
     * It tells the record that was asked for from a near match. If only near matches come, the call is `invalid_input`.
     */
    isSought?: boolean;
};

/**
 * Reads rows from the HTML of every page of the step before.
 */
export type SelectStep = {
    op: 'select';
    /**
     * Each match of this selector is a row. Without it, the whole page is one record.
     */
    rows?: string;
    /**
     * A row is the match and the siblings after it, up to the next match.
     */
    run?: boolean;
    /**
     * Selects what a visitor does not see, which is taken out of the page first. In the browser, `[data-tooldrop="unseen"]` matches what is not drawn.
     */
    hidden?: string;
    /**
     * Each line that a `<br>`, or a line's end in `<pre>`, sets off becomes an `li`, so that `rows` can match it.
     */
    lines?: boolean;
    /**
     * The result's fields. One that is not found is null, and a place with none of them is no row.
     */
    fields: {
        [key: string]: Field;
    };
    /**
     * Fields for `where`, `distinct` and `each` that stay out of the result.
     */
    locals?: {
        [key: string]: Field;
    };
    /**
     * A row is kept only if all of these hold.
     */
    where?: Array<Condition>;
    /**
     * The field or local that identifies a record. A record that was seen before is dropped, and one that then says something else is an error.
     */
    distinct?: string;
    /**
     * The count that the first page states. If it is there and every page was read, the rows before `where` must be as many.
     */
    total?: Field;
    /**
     * The site's own "nothing here". A page that has it gives no rows, whatever else it shows.
     */
    empty?: Field;
};

/**
 * What the example was like, so that a file can be told from a page.
 */
export type Download = {
    /**
     * What the page calls the file. It is used if the answer gives no name.
     */
    name?: Template;
    /**
     * The media type of the example's file.
     */
    mediaType?: string;
    /**
     * The file is HTML or text under another name, as some exports for spreadsheets are.
     */
    isDisguised?: boolean;
    /**
     * What the site's sign-in page has, besides a password field.
     */
    signIn?: Field;
    /**
     * The SHA-256 of what the site gives for any file that it lacks.
     */
    placeholder?: string;
};

/**
 * Finds the one such link on the page before. If there is none, the call is `not_found`.
 */
export type LinkStep = {
    op: 'link';
    /**
     * The link is saved as `{{vars.<as>.url}}` and `{{vars.<as>.name}}`.
     */
    as: string;
    /**
     * Selects the links to choose from.
     */
    css: string;
    /**
     * The link's whole text.
     */
    caption?: Template;
    /**
     * Each is a parameter's value in the link's address, or whole segments of its path.
     */
    address?: Array<Template>;
    /**
     * The whole text of a cell in the link's row.
     */
    row?: Template;
};

/**
 * Turns a label that the user knows into the site's value. An unknown label is `invalid_input`.
 */
export type LookupStep = {
    op: 'lookup';
    /**
     * The input that has the label. A list of labels gives a list of values.
     */
    input: string;
    /**
     * The site's value is saved as `{{vars.<as>}}`.
     */
    as: string;
    /**
     * The site's value for each label.
     */
    choices: {
        [key: string]: string;
    };
    /**
     * These steps give `{label, value}` rows. They run only for a label that `choices` lacks.
     */
    refresh?: Steps;
    /**
     * The values change over time, so what `refresh` gives is not remembered.
     */
    fresh?: boolean;
    /**
     * The choices are the hits of a search for the input. The one that is meant has the input as its label (`equal`), has it as whole words (at the `start`, at the `end`, or anywhere with `word`), or is the `only` one. No hit is `not_found`, and several are `invalid_input`.
     */
    search?: 'equal' | 'start' | 'end' | 'word' | 'only';
    /**
     * The word or sign before a hit's own key. A label that has it only elsewhere mentions the input.
     */
    before?: string;
    /**
     * Likewise, the word or sign after a hit's own key.
     */
    after?: string;
};

/**
 * Runs steps for each row, and adds the fields of the one record that they give.
 */
export type EachStep = {
    op: 'each';
    /**
     * These run for each row, whose fields and locals are in `{{row.*}}`.
     */
    steps: Steps;
    /**
     * How many rows are opened at once.
     */
    concurrency?: number;
    /**
     * More rows than this are `invalid_input`, and none is opened.
     */
    most?: number;
    /**
     * Names, for every added field, the local that has it from the list. A row is then opened only if one of them is empty or cut short.
     */
    listed?: {
        [key: string]: string;
    };
};

/**
 * Checks every page of the step before, and fails the call if one does not pass.
 */
export type ExpectStep = {
    op: 'expect';
    /**
     * Every page must have this.
     */
    present?: Field;
    /**
     * No page may have this.
     */
    absent?: Field;
    /**
     * No redirect may have led to another path.
     */
    samePath?: boolean;
    /**
     * A list that ends with its first page must show no sign of another page.
     */
    complete?: boolean;
    /**
     * With `complete`, these controls and members were seen on lists that ended, and are no sign. Any other that is made like a pager is one.
     */
    usual?: Array<string>;
    /**
     * With `usual`, on a page of at least so many rows, any other member or button below the rows is a sign too.
     */
    longest?: number;
    /**
     * An export was proved whole up to so many rows. A longer one must not end at a round number, where sites cut them.
     */
    provedRows?: number;
    /**
     * With `provedRows`, after the rows are read, a longer export must end where this list does.
     */
    pages?: ListPages;
    /**
     * The error's code. By default it is `recipe_failed`.
     */
    otherwise?: 'recipe_failed' | 'signed_out' | 'not_found' | 'invalid_input' | 'site_unavailable';
    /**
     * What was expected, in words for the error.
     */
    what?: string;
};

/**
 * How to read any one page of a list.
 */
export type ListPages = {
    /**
     * The variable that has the page's number.
     */
    as: string;
    /**
     * The first page's number.
     */
    start: number;
    /**
     * What is added for each page.
     */
    step: number;
    /**
     * How many rows a full page has. Without it, the list is read whole.
     */
    size?: number;
    /**
     * These read that page's rows.
     */
    steps: Steps;
};

/**
 * Opens a page in the browser.
 */
export type GotoStep = {
    op: 'goto';
    /**
     * The page's address.
     */
    url: Template;
    /**
     * These are added to the address.
     */
    query?: Parameters;
    /**
     * The encoding of `query`, when it is not UTF-8.
     */
    charset?: string;
    /**
     * The action is skipped if this gives no text, as for an input that is left out.
     */
    when?: Template;
};

/**
 * Clicks an element.
 */
export type ClickStep = {
    op: 'click';
    /**
     * The element to click.
     */
    target: Target;
    /**
     * The click is left out if the element does not come, as with a banner that only some visits get.
     */
    optional?: boolean;
    /**
     * Makes it a double click.
     */
    double?: boolean;
    /**
     * Marks a recipe's last step, whose answer is a file.
     */
    download?: Download;
    /**
     * The action is skipped if this gives no text, as for an input that is left out.
     */
    when?: Template;
};

/**
 * Ways to find one element, best first: CSS, `aria/Name[role="x"]`, `text/…`, `xpath/…` or `pierce/…`. A nested list crosses shadow roots, and enters frames by `frame/…`.
 */
export type Target = Array<Template | Array<Template>>;

/**
 * Types into a control, or sets a checkbox.
 */
export type FillStep = {
    op: 'fill';
    /**
     * The control to fill.
     */
    target: Target;
    /**
     * The text to type, or `true` or `false` for a checkbox.
     */
    value: Template;
    /**
     * The action is skipped if this gives no text, as for an input that is left out.
     */
    when?: Template;
};

/**
 * Picks an option. If there is no such option, the call is `invalid_input`.
 */
export type ChooseStep = {
    op: 'choose';
    /**
     * The control to choose in.
     */
    target: Target;
    /**
     * The option's label, or else its value. For a multiple select or a group of checkboxes, each line names one.
     */
    value: Template;
    /**
     * The action is skipped if this gives no text, as for an input that is left out.
     */
    when?: Template;
};

/**
 * Presses a key.
 */
export type PressStep = {
    op: 'press';
    /**
     * The key's name, such as `Enter`.
     */
    key: string;
    /**
     * Marks a recipe's last step, whose answer is a file.
     */
    download?: Download;
    /**
     * The action is skipped if this gives no text, as for an input that is left out.
     */
    when?: Template;
};

/**
 * Scrolls to an element, or to the end of the page.
 */
export type ScrollStep = {
    op: 'scroll';
    /**
     * The element to scroll to.
     */
    target?: Target;
    /**
     * The action is skipped if this gives no text, as for an input that is left out.
     */
    when?: Template;
};

/**
 * Waits for an element, or until the page has been still for longer than usual.
 */
export type WaitStep = {
    op: 'wait';
    /**
     * The element to wait for.
     */
    target?: Target;
    /**
     * Waits until the element is shown no more.
     */
    gone?: boolean;
    /**
     * The action is skipped if this gives no text, as for an input that is left out.
     */
    when?: Template;
};

/**
 * Gives what the browser shows as the pages for the next step.
 */
export type ReadStep = {
    op: 'read';
    /**
     * Gives the latest response whose path fits this pattern, in place of the page.
     */
    response?: string;
    /**
     * The request whose path fits this pattern brings the rows, and is not taken for a long poll.
     */
    awaits?: string;
    /**
     * Gets the list's further rows.
     */
    paginate?: ViewPaging;
};

/**
 * How a browser gets a list's further rows.
 */
export type ViewPaging = {
    /**
     * This control is clicked for as long as it is there and enabled.
     */
    next?: Reader;
    /**
     * The page is scrolled for as long as that loads more.
     */
    scroll?: boolean;
    /**
     * The page keeps its earlier rows, so only the last view is read.
     */
    grows?: boolean;
    /**
     * With `scroll`, the page keeps only the rows in view. Views are then read part of a screen apart, and joined.
     */
    windowed?: boolean;
    /**
     * Of the controls that are found, the one with the next number is used.
     */
    numbered?: Numbering;
    /**
     * A page without rows that a control led to is asked for again, and is then an error. `false` says that the site's controls lead past its end.
     */
    promises?: boolean;
    /**
     * With `promises`, a page without rows that has this ends the list.
     */
    ending?: Field;
};

/**
 * toolDrop recipe
 *
 * The declarative program behind a tool.
 */
export type Recipe = {
    /**
     * How the tool reaches the site, cheapest first. Only `browser_script` may hold browser steps.
     */
    strategy: 'official_api' | 'http_replay' | 'html_fetch' | 'browser_script';
    /**
     * These run in order.
     */
    steps: Steps;
};

/**
 * What good results were like. A result that is unlike them stands only if the examples still are like them.
 */
export type Checks = {
    /**
     * What each field's values were like.
     */
    fields?: {
        [key: string]: {
            /**
             * The examples had values for it.
             */
            filled?: boolean;
            /**
             * Every row had this value, and the recipe asks the site for it.
             */
            always?: string;
            /**
             * Outlines of its texts, such as `a-9` for `FF-5200`.
             */
            shapes?: Array<string>;
            /**
             * The size of its numbers and whether they had decimals, which shows their unit.
             */
            numbers?: {
                areWhole: boolean;
                low: number;
                typical: number;
            };
            /**
             * Digests of its words. They are kept for a field that is found by position.
             */
            words?: string;
        };
    };
    /**
     * How each input was seen to matter.
     */
    inputs?: {
        [key: string]: {
            /**
             * Every row had the input in this field.
             */
            agrees?: {
                field: string;
                is: 'equal' | 'containing';
            };
            /**
             * Inputs that differ in this one alone, with digests of some rows of each. The first two gave different rows.
             */
            contrast?: {
                cases: Array<{
                    input: {
                        [key: string]: Json;
                    };
                    rows: string;
                }>;
                size: number;
            };
        };
    };
    /**
     * How many rows a full page has, and inputs that had more.
     */
    page?: {
        size: number;
        longer: Array<{
            [key: string]: Json;
        }>;
    };
    /**
     * Digests of what the site said where it had no rows.
     */
    empty?: string;
    /**
     * The list's documents had their closing tags.
     */
    closesPages?: boolean;
    /**
     * The site keeps the search in the login's session, so a request that lacked the input still got its rows.
     */
    keepsSearch?: boolean;
    /**
     * The site turns away requests that come too quickly, by status 429 and by the pages of which these are digests.
     */
    tooQuickly?: Array<string>;
};

/**
 * What a user has said of one input's result.
 */
export type Correction = {
    /**
     * The input of the call.
     */
    input: {
        [key: string]: Json;
    };
    /**
     * The call must give these rows. A row may name only some of the fields.
     */
    rows?: Array<{
        [key: string]: Json;
    }>;
    /**
     * The call must not give these rows. One with a wrong value is here as it came, and in `rows` as it should be.
     */
    notRows?: Array<{
        [key: string]: Json;
    }>;
};

/**
 * A chain as it is exported and imported.
 */
export type ChainFile = {
    /**
     * The version of the file's format.
     */
    format: 1;
    /**
     * The id of the droplet that the chain belongs to.
     */
    droplet: string;
    /**
     * The chain's name within its droplet.
     */
    name: string;
    tool: Chain;
};

/**
 * A tool that is made of other tools.
 */
export type Chain = {
    /**
     * The chain's name for people.
     */
    title?: string;
    /**
     * Says what the chain does, for people and for models.
     */
    summary?: string;
    /**
     * The first tool is called once, and each later one for every row so far.
     */
    chain: Array<ChainStep>;
};

/**
 * One tool of a chain.
 */
export type ChainStep = {
    /**
     * A read tool's full name.
     */
    tool: string;
    /**
     * The tool's inputs, as templates over the chain's `{{input.x}}` and over `{{row.x}}`. The first tool's other inputs become the chain's.
     */
    input?: {
        [key: string]: Json;
    };
    /**
     * A pattern for an input, by its name. The tool is given only the first group of its match.
     */
    patterns?: {
        [key: string]: string;
    };
    /**
     * What the step adds to a row: each name there, with the tool's field. By default it adds all fields, and none in place of an earlier one.
     */
    fields?: {
        [key: string]: string;
    };
    /**
     * What becomes of a row for which the tool has nothing. By default it is kept, with these fields null.
     */
    ifNone?: 'keep' | 'drop' | 'fail';
};

/**
 * How to read a page, as a model, an agent or a person proposes it. The build finds what it leaves out.
 */
export type ProposedReader = {
    /**
     * Finds the rows. It is a CSS selector, or a JSONPath if it starts with `$`.
     */
    rows?: string;
    /**
     * A row is the match and the siblings after it, up to the next match.
     */
    run?: boolean;
    /**
     * Where the page has the JSON that `rows` is a path in.
     */
    embedded?: Embedded;
    /**
     * Where each field is in a row.
     */
    fields?: {
        [key: string]: Field;
    };
};

export type JobsControllerBuildData = {
    body: BuildDto;
    path?: never;
    query?: never;
    url: '/v1/builds';
};

export type JobsControllerBuildResponses = {
    202: JobDto;
};

export type JobsControllerBuildResponse = JobsControllerBuildResponses[keyof JobsControllerBuildResponses];

export type JobsControllerListData = {
    body?: never;
    path?: never;
    query?: {
        limit?: number;
        /**
         * The `next` of the page before.
         */
        cursor?: string;
        status?: 'running' | 'waiting' | 'succeeded' | 'failed' | 'cancelled';
        kind?: 'build' | 'heal' | 'correction' | 'edit' | 'test' | 'sign_in' | 'batch';
        /**
         * A tool's full name.
         */
        tool?: string;
    };
    url: '/v1/jobs';
};

export type JobsControllerListResponses = {
    200: {
        items: Array<JobDto>;
        next?: string;
    };
};

export type JobsControllerListResponse = JobsControllerListResponses[keyof JobsControllerListResponses];

export type JobsControllerCancelData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/jobs/{id}';
};

export type JobsControllerCancelResponses = {
    200: JobDto;
};

export type JobsControllerCancelResponse = JobsControllerCancelResponses[keyof JobsControllerCancelResponses];

export type JobsControllerGetData = {
    body?: never;
    path: {
        id: string;
    };
    query?: {
        /**
         * Seconds to wait while the job runs; more than 300 count as that.
         */
        wait?: number;
    };
    url: '/v1/jobs/{id}';
};

export type JobsControllerGetResponses = {
    200: JobDto;
};

export type JobsControllerGetResponse = JobsControllerGetResponses[keyof JobsControllerGetResponses];

export type JobsControllerAnswerData = {
    body: AnswerDto;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/jobs/{id}/answers';
};

export type JobsControllerAnswerResponses = {
    200: JobDto;
};

export type JobsControllerAnswerResponse = JobsControllerAnswerResponses[keyof JobsControllerAnswerResponses];

export type JobsControllerRequestData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/jobs/{id}/request';
};

export type JobsControllerRequestResponses = {
    200: BuildRequestDto;
};

export type JobsControllerRequestResponse = JobsControllerRequestResponses[keyof JobsControllerRequestResponses];

export type JobsControllerResumeData = {
    body: ResumeDto;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/jobs/{id}/resume';
};

export type JobsControllerResumeResponses = {
    202: JobDto;
};

export type JobsControllerResumeResponse = JobsControllerResumeResponses[keyof JobsControllerResumeResponses];

export type ToolsControllerListData = {
    body?: never;
    path?: never;
    query?: {
        /**
         * For the operator: also those that are switched off.
         */
        all?: 'true' | 'false';
    };
    url: '/v1/tools';
};

export type ToolsControllerListResponses = {
    200: {
        items: Array<ToolDto>;
        next?: string;
    };
};

export type ToolsControllerListResponse = ToolsControllerListResponses[keyof ToolsControllerListResponses];

export type ToolsControllerRemoveData = {
    body?: never;
    path: {
        name: string;
    };
    query?: never;
    url: '/v1/tools/{name}';
};

export type ToolsControllerRemoveResponses = {
    204: void;
};

export type ToolsControllerRemoveResponse = ToolsControllerRemoveResponses[keyof ToolsControllerRemoveResponses];

export type ToolsControllerGetData = {
    body?: never;
    path: {
        name: string;
    };
    query?: never;
    url: '/v1/tools/{name}';
};

export type ToolsControllerGetResponses = {
    200: ToolDetailDto;
};

export type ToolsControllerGetResponse = ToolsControllerGetResponses[keyof ToolsControllerGetResponses];

export type ToolsControllerSwitchData = {
    body: ToolSwitchDto;
    path: {
        name: string;
    };
    query?: never;
    url: '/v1/tools/{name}';
};

export type ToolsControllerSwitchResponses = {
    200: ToolDetailDto;
};

export type ToolsControllerSwitchResponse = ToolsControllerSwitchResponses[keyof ToolsControllerSwitchResponses];

export type ToolsControllerRunData = {
    body: RunToolDto;
    headers?: {
        /**
         * Makes a write safe to repeat.
         */
        'idempotency-key'?: string;
    };
    path: {
        name: string;
    };
    query?: never;
    url: '/v1/tools/{name}/run';
};

export type ToolsControllerRunResponses = {
    200: CallAnswerDto;
    /**
     * The call needs approval, and has not run.
     */
    202: HeldCallDto;
};

export type ToolsControllerRunResponse = ToolsControllerRunResponses[keyof ToolsControllerRunResponses];

export type ToolsControllerExportData = {
    body?: never;
    path: {
        name: string;
    };
    query?: never;
    url: '/v1/tools/{name}/export';
};

export type ToolsControllerExportResponses = {
    200: ToolFileDto;
};

export type ToolsControllerExportResponse = ToolsControllerExportResponses[keyof ToolsControllerExportResponses];

export type ToolsControllerImportData = {
    body: ToolFileDto;
    path?: never;
    query?: {
        /**
         * Makes the file the next version of an existing tool.
         */
        replace?: 'true' | 'false';
        /**
         * The login that its calls use.
         */
        login?: string;
    };
    url: '/v1/tools/import';
};

export type ToolsControllerImportResponses = {
    201: ToolDetailDto;
};

export type ToolsControllerImportResponse = ToolsControllerImportResponses[keyof ToolsControllerImportResponses];

export type BatchesControllerStartData = {
    body: BatchDto;
    path: {
        name: string;
    };
    query?: never;
    url: '/v1/tools/{name}/batches';
};

export type BatchesControllerStartResponses = {
    202: JobDto;
};

export type BatchesControllerStartResponse = BatchesControllerStartResponses[keyof BatchesControllerStartResponses];

export type BatchesControllerResultsData = {
    body?: never;
    path: {
        id: string;
    };
    query?: {
        limit?: number;
        /**
         * The `next` of the page before.
         */
        cursor?: string;
        /**
         * Only these inputs, each with its `index`.
         */
        status?: 'succeeded' | 'failed';
    };
    url: '/v1/jobs/{id}/results';
};

export type BatchesControllerResultsResponses = {
    200: BatchResultsDto;
};

export type BatchesControllerResultsResponse = BatchesControllerResultsResponses[keyof BatchesControllerResultsResponses];

export type BatchesControllerRetryData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/jobs/{id}/retry';
};

export type BatchesControllerRetryResponses = {
    202: JobDto;
};

export type BatchesControllerRetryResponse = BatchesControllerRetryResponses[keyof BatchesControllerRetryResponses];

export type ChainsControllerSaveData = {
    body: ChainDto;
    path?: never;
    query?: never;
    url: '/v1/chains';
};

export type ChainsControllerSaveResponses = {
    201: ToolDetailDto;
};

export type ChainsControllerSaveResponse = ChainsControllerSaveResponses[keyof ChainsControllerSaveResponses];

export type FilesControllerRemoveData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/files/{id}';
};

export type FilesControllerRemoveResponses = {
    204: void;
};

export type FilesControllerRemoveResponse = FilesControllerRemoveResponses[keyof FilesControllerRemoveResponses];

export type FilesControllerReadData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/files/{id}';
};

export type FilesControllerReadResponses = {
    /**
     * The bytes.
     */
    200: Blob | File;
};

export type FilesControllerReadResponse = FilesControllerReadResponses[keyof FilesControllerReadResponses];

export type FilesControllerAddData = {
    body: Blob | File;
    path?: never;
    query: {
        name: string;
        /**
         * By default that of the name.
         */
        mediaType?: string;
    };
    url: '/v1/files';
};

export type FilesControllerAddResponses = {
    201: FileDto;
};

export type FilesControllerAddResponse = FilesControllerAddResponses[keyof FilesControllerAddResponses];

export type VersionsControllerListData = {
    body?: never;
    path: {
        name: string;
    };
    query?: never;
    url: '/v1/tools/{name}/versions';
};

export type VersionsControllerListResponses = {
    200: {
        items: Array<VersionDto>;
        next?: string;
    };
};

export type VersionsControllerListResponse = VersionsControllerListResponses[keyof VersionsControllerListResponses];

export type VersionsControllerGetData = {
    body?: never;
    path: {
        name: string;
        number: string;
    };
    query?: never;
    url: '/v1/tools/{name}/versions/{number}';
};

export type VersionsControllerGetResponses = {
    200: VersionDetailDto;
};

export type VersionsControllerGetResponse = VersionsControllerGetResponses[keyof VersionsControllerGetResponses];

export type VersionsControllerCompareData = {
    body?: never;
    path: {
        name: string;
    };
    query?: {
        /**
         * By default the version before `to`.
         */
        from?: number;
        /**
         * By default the version in use.
         */
        to?: number;
    };
    url: '/v1/tools/{name}/compare';
};

export type VersionsControllerCompareResponses = {
    200: ComparisonDto;
};

export type VersionsControllerCompareResponse = VersionsControllerCompareResponses[keyof VersionsControllerCompareResponses];

export type VersionsControllerRollBackData = {
    body: RollBackDto;
    path: {
        name: string;
    };
    query?: never;
    url: '/v1/tools/{name}/rollback';
};

export type VersionsControllerRollBackResponses = {
    201: VersionDetailDto;
};

export type VersionsControllerRollBackResponse = VersionsControllerRollBackResponses[keyof VersionsControllerRollBackResponses];

export type VersionsControllerRewordData = {
    body: WordingDto;
    path: {
        name: string;
    };
    query?: never;
    url: '/v1/tools/{name}/summary';
};

export type VersionsControllerRewordResponses = {
    202: JobDto;
};

export type VersionsControllerRewordResponse = VersionsControllerRewordResponses[keyof VersionsControllerRewordResponses];

export type VersionsControllerAddFieldData = {
    body: NewFieldDto;
    path: {
        name: string;
    };
    query?: never;
    url: '/v1/tools/{name}/fields';
};

export type VersionsControllerAddFieldResponses = {
    202: JobDto;
};

export type VersionsControllerAddFieldResponse = VersionsControllerAddFieldResponses[keyof VersionsControllerAddFieldResponses];

export type VersionsControllerImportFileData = {
    body: ToolFileDto;
    path: {
        name: string;
    };
    query?: {
        /**
         * Why; kept with the new version.
         */
        note?: string;
        /**
         * The login that its calls use, if not the one that they did.
         */
        login?: string;
    };
    url: '/v1/tools/{name}/recipe';
};

export type VersionsControllerImportFileResponses = {
    202: JobDto;
};

export type VersionsControllerImportFileResponse = VersionsControllerImportFileResponses[keyof VersionsControllerImportFileResponses];

export type CorrectionsControllerListData = {
    body?: never;
    path: {
        name: string;
    };
    query?: never;
    url: '/v1/tools/{name}/corrections';
};

export type CorrectionsControllerListResponses = {
    200: {
        items: Array<KeptCorrectionDto>;
        next?: string;
    };
};

export type CorrectionsControllerListResponse = CorrectionsControllerListResponses[keyof CorrectionsControllerListResponses];

export type CorrectionsControllerCorrectData = {
    body: CorrectionDto;
    path: {
        name: string;
    };
    query?: never;
    url: '/v1/tools/{name}/corrections';
};

export type CorrectionsControllerCorrectResponses = {
    202: JobDto;
};

export type CorrectionsControllerCorrectResponse = CorrectionsControllerCorrectResponses[keyof CorrectionsControllerCorrectResponses];

export type HealthControllerGetData = {
    body?: never;
    path: {
        name: string;
    };
    query?: never;
    url: '/v1/tools/{name}/health';
};

export type HealthControllerGetResponses = {
    200: HealthDto;
};

export type HealthControllerGetResponse = HealthControllerGetResponses[keyof HealthControllerGetResponses];

export type HealthControllerUnpinData = {
    body?: never;
    path: {
        name: string;
    };
    query?: never;
    url: '/v1/tools/{name}/pin';
};

export type HealthControllerUnpinResponses = {
    200: HealthDto;
};

export type HealthControllerUnpinResponse = HealthControllerUnpinResponses[keyof HealthControllerUnpinResponses];

export type HealthControllerPinData = {
    body?: never;
    path: {
        name: string;
    };
    query?: never;
    url: '/v1/tools/{name}/pin';
};

export type HealthControllerPinResponses = {
    200: HealthDto;
};

export type HealthControllerPinResponse = HealthControllerPinResponses[keyof HealthControllerPinResponses];

export type HealthControllerHealData = {
    body?: never;
    path: {
        name: string;
    };
    query?: never;
    url: '/v1/tools/{name}/heal';
};

export type HealthControllerHealResponses = {
    202: JobDto;
};

export type HealthControllerHealResponse = HealthControllerHealResponses[keyof HealthControllerHealResponses];

export type HealthControllerTestData = {
    body?: never;
    path: {
        name: string;
    };
    query?: never;
    url: '/v1/tools/{name}/test';
};

export type HealthControllerTestResponses = {
    202: JobDto;
};

export type HealthControllerTestResponse = HealthControllerTestResponses[keyof HealthControllerTestResponses];

export type HealthControllerTestSiteData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/sites/{id}/test';
};

export type HealthControllerTestSiteResponses = {
    200: {
        items: Array<JobDto>;
        next?: string;
    };
};

export type HealthControllerTestSiteResponse = HealthControllerTestSiteResponses[keyof HealthControllerTestSiteResponses];

export type CacheControllerSetData = {
    body: CacheDto;
    path: {
        name: string;
    };
    query?: never;
    url: '/v1/tools/{name}/cache';
};

export type CacheControllerSetResponses = {
    200: CacheDto;
};

export type CacheControllerSetResponse = CacheControllerSetResponses[keyof CacheControllerSetResponses];

export type LoginsControllerListData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/logins';
};

export type LoginsControllerListResponses = {
    200: {
        items: Array<LoginDto>;
        next?: string;
    };
};

export type LoginsControllerListResponse = LoginsControllerListResponses[keyof LoginsControllerListResponses];

export type LoginsControllerAddData = {
    body: NewLoginDto;
    path?: never;
    query?: never;
    url: '/v1/logins';
};

export type LoginsControllerAddResponses = {
    201: LoginDto;
};

export type LoginsControllerAddResponse = LoginsControllerAddResponses[keyof LoginsControllerAddResponses];

export type LoginsControllerRemoveData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/logins/{id}';
};

export type LoginsControllerRemoveResponses = {
    204: void;
};

export type LoginsControllerRemoveResponse = LoginsControllerRemoveResponses[keyof LoginsControllerRemoveResponses];

export type LoginsControllerGetData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/logins/{id}';
};

export type LoginsControllerGetResponses = {
    200: LoginDto;
};

export type LoginsControllerGetResponse = LoginsControllerGetResponses[keyof LoginsControllerGetResponses];

export type LoginsControllerReplaceData = {
    body: LoginChangesDto;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/logins/{id}';
};

export type LoginsControllerReplaceResponses = {
    200: LoginDto;
};

export type LoginsControllerReplaceResponse = LoginsControllerReplaceResponses[keyof LoginsControllerReplaceResponses];

export type LoginsControllerConfirmData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/logins/{id}/confirm';
};

export type LoginsControllerConfirmResponses = {
    200: LoginDto;
};

export type LoginsControllerConfirmResponse = LoginsControllerConfirmResponses[keyof LoginsControllerConfirmResponses];

export type LoginsControllerSignInData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/logins/{id}/sign-in';
};

export type LoginsControllerSignInResponses = {
    202: JobDto;
};

export type LoginsControllerSignInResponse = LoginsControllerSignInResponses[keyof LoginsControllerSignInResponses];

export type ConnectionsControllerListData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/connections';
};

export type ConnectionsControllerListResponses = {
    200: {
        items: Array<ConnectionDto>;
        next?: string;
    };
};

export type ConnectionsControllerListResponse = ConnectionsControllerListResponses[keyof ConnectionsControllerListResponses];

export type VaultControllerGetData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/vault';
};

export type VaultControllerGetResponses = {
    200: VaultDto;
};

export type VaultControllerGetResponse = VaultControllerGetResponses[keyof VaultControllerGetResponses];

export type VaultControllerRotateData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/vault/rotate';
};

export type VaultControllerRotateResponses = {
    200: RotatedDto;
};

export type VaultControllerRotateResponse = VaultControllerRotateResponses[keyof VaultControllerRotateResponses];

export type RunsControllerListData = {
    body?: never;
    path?: never;
    query?: {
        limit?: number;
        /**
         * The `next` of the page before.
         */
        cursor?: string;
        status?: 'succeeded' | 'failed';
        /**
         * A tool's full name.
         */
        tool?: string;
        /**
         * From an answer's header X-Request-Id.
         */
        requestId?: string;
    };
    url: '/v1/runs';
};

export type RunsControllerListResponses = {
    200: {
        items: Array<RunDto>;
        next?: string;
    };
};

export type RunsControllerListResponse = RunsControllerListResponses[keyof RunsControllerListResponses];

export type RunsControllerGetData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/runs/{id}';
};

export type RunsControllerGetResponses = {
    200: RunDto;
};

export type RunsControllerGetResponse = RunsControllerGetResponses[keyof RunsControllerGetResponses];

export type StoreControllerSearchData = {
    body?: never;
    path?: never;
    query?: {
        /**
         * A few words, such as "clock" or "orders". Without any, all are listed.
         */
        query?: string;
    };
    url: '/v1/store';
};

export type StoreControllerSearchResponses = {
    200: {
        items: Array<DropletDto>;
        next?: string;
    };
};

export type StoreControllerSearchResponse = StoreControllerSearchResponses[keyof StoreControllerSearchResponses];

export type StoreControllerListData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/droplets';
};

export type StoreControllerListResponses = {
    200: {
        items: Array<DropletDto>;
        next?: string;
    };
};

export type StoreControllerListResponse = StoreControllerListResponses[keyof StoreControllerListResponses];

export type StoreControllerInstallData = {
    body: InstallDto;
    path?: never;
    query?: never;
    url: '/v1/droplets';
};

export type StoreControllerInstallResponses = {
    201: DropletDto;
};

export type StoreControllerInstallResponse = StoreControllerInstallResponses[keyof StoreControllerInstallResponses];

export type StoreControllerUninstallData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/droplets/{id}';
};

export type StoreControllerUninstallResponses = {
    204: void;
};

export type StoreControllerUninstallResponse = StoreControllerUninstallResponses[keyof StoreControllerUninstallResponses];

export type StoreControllerGetData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/droplets/{id}';
};

export type StoreControllerGetResponses = {
    200: DropletDto;
};

export type StoreControllerGetResponse = StoreControllerGetResponses[keyof StoreControllerGetResponses];

export type StoreControllerSwitchData = {
    body: ChangeDropletDto;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/droplets/{id}';
};

export type StoreControllerSwitchResponses = {
    200: DropletDto;
};

export type StoreControllerSwitchResponse = StoreControllerSwitchResponses[keyof StoreControllerSwitchResponses];

export type StoreControllerExportData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/droplets/{id}/export';
};

export type StoreControllerExportResponses = {
    200: DropletFileDto;
};

export type StoreControllerExportResponse = StoreControllerExportResponses[keyof StoreControllerExportResponses];

export type StoreControllerRunActionData = {
    body: RunActionDto;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/droplets/{id}/actions';
};

export type StoreControllerRunActionResponses = {
    200: ActionAnswerDto;
};

export type StoreControllerRunActionResponse = StoreControllerRunActionResponses[keyof StoreControllerRunActionResponses];

export type SitesControllerListData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/sites';
};

export type SitesControllerListResponses = {
    200: {
        items: Array<SiteDto>;
        next?: string;
    };
};

export type SitesControllerListResponse = SitesControllerListResponses[keyof SitesControllerListResponses];

export type SitesControllerAddData = {
    body: NewSiteDto;
    path?: never;
    query?: never;
    url: '/v1/sites';
};

export type SitesControllerAddResponses = {
    200: SiteDto;
};

export type SitesControllerAddResponse = SitesControllerAddResponses[keyof SitesControllerAddResponses];

export type SitesControllerGetData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/sites/{id}';
};

export type SitesControllerGetResponses = {
    200: SiteDto;
};

export type SitesControllerGetResponse = SitesControllerGetResponses[keyof SitesControllerGetResponses];

export type SitesControllerAllowData = {
    body: AllowSiteDto;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/sites/{id}';
};

export type SitesControllerAllowResponses = {
    200: SiteDto;
};

export type SitesControllerAllowResponse = SitesControllerAllowResponses[keyof SitesControllerAllowResponses];

export type SitesControllerLimitData = {
    body: SiteLimitsDto;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/sites/{id}/limits';
};

export type SitesControllerLimitResponses = {
    200: SiteDto;
};

export type SitesControllerLimitResponse = SitesControllerLimitResponses[keyof SitesControllerLimitResponses];

export type ApprovalsControllerListData = {
    body?: never;
    path?: never;
    query?: {
        limit?: number;
        /**
         * The `next` of the page before.
         */
        cursor?: string;
        /**
         * `decided` is any but `pending`.
         */
        status?: 'pending' | 'sending' | 'succeeded' | 'failed' | 'unknown' | 'denied' | 'expired' | 'decided';
        tool?: string;
        /**
         * An app's id. An app always sees only its own.
         */
        client?: string;
    };
    url: '/v1/approvals';
};

export type ApprovalsControllerListResponses = {
    200: {
        items: Array<ApprovalDto>;
        next?: string;
    };
};

export type ApprovalsControllerListResponse = ApprovalsControllerListResponses[keyof ApprovalsControllerListResponses];

export type ApprovalsControllerGetData = {
    body?: never;
    path: {
        id: string;
    };
    query?: {
        /**
         * Seconds to wait while the job runs; more than 300 count as that.
         */
        wait?: number;
    };
    url: '/v1/approvals/{id}';
};

export type ApprovalsControllerGetResponses = {
    200: ApprovalDto;
};

export type ApprovalsControllerGetResponse = ApprovalsControllerGetResponses[keyof ApprovalsControllerGetResponses];

export type ApprovalsControllerDecideData = {
    body: DecisionDto;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/approvals/{id}';
};

export type ApprovalsControllerDecideResponses = {
    /**
     * On approval the call's answer; on denial the approval.
     */
    200: CallAnswerDto | ApprovalDto;
};

export type ApprovalsControllerDecideResponse = ApprovalsControllerDecideResponses[keyof ApprovalsControllerDecideResponses];

export type StandingApprovalsControllerListData = {
    body?: never;
    path?: never;
    query?: {
        tool?: string;
    };
    url: '/v1/standing-approvals';
};

export type StandingApprovalsControllerListResponses = {
    200: {
        items: Array<StandingApprovalDto>;
        next?: string;
    };
};

export type StandingApprovalsControllerListResponse = StandingApprovalsControllerListResponses[keyof StandingApprovalsControllerListResponses];

export type StandingApprovalsControllerGiveData = {
    body: StandingOrderDto;
    path?: never;
    query?: never;
    url: '/v1/standing-approvals';
};

export type StandingApprovalsControllerGiveResponses = {
    201: StandingApprovalDto;
};

export type StandingApprovalsControllerGiveResponse = StandingApprovalsControllerGiveResponses[keyof StandingApprovalsControllerGiveResponses];

export type StandingApprovalsControllerRevokeData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/standing-approvals/{id}';
};

export type StandingApprovalsControllerRevokeResponses = {
    204: void;
};

export type StandingApprovalsControllerRevokeResponse = StandingApprovalsControllerRevokeResponses[keyof StandingApprovalsControllerRevokeResponses];

export type StandingApprovalsControllerGetData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/standing-approvals/{id}';
};

export type StandingApprovalsControllerGetResponses = {
    200: StandingApprovalDto;
};

export type StandingApprovalsControllerGetResponse = StandingApprovalsControllerGetResponses[keyof StandingApprovalsControllerGetResponses];

export type UsersControllerMeData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/me';
};

export type UsersControllerMeResponses = {
    200: MeDto;
};

export type UsersControllerMeResponse = UsersControllerMeResponses[keyof UsersControllerMeResponses];

export type UsersControllerReplaceKeyData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/me/key';
};

export type UsersControllerReplaceKeyResponses = {
    200: KeyedUserDto;
};

export type UsersControllerReplaceKeyResponse = UsersControllerReplaceKeyResponses[keyof UsersControllerReplaceKeyResponses];

export type UsersControllerListData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/users';
};

export type UsersControllerListResponses = {
    200: {
        items: Array<UserDto>;
        next?: string;
    };
};

export type UsersControllerListResponse = UsersControllerListResponses[keyof UsersControllerListResponses];

export type UsersControllerAddData = {
    body: NewUserDto;
    path?: never;
    query?: never;
    url: '/v1/users';
};

export type UsersControllerAddResponses = {
    201: KeyedUserDto;
};

export type UsersControllerAddResponse = UsersControllerAddResponses[keyof UsersControllerAddResponses];

export type UsersControllerRemoveData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/users/{id}';
};

export type UsersControllerRemoveResponses = {
    204: void;
};

export type UsersControllerRemoveResponse = UsersControllerRemoveResponses[keyof UsersControllerRemoveResponses];

export type UsersControllerGetData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/users/{id}';
};

export type UsersControllerGetResponses = {
    200: UserDto;
};

export type UsersControllerGetResponse = UsersControllerGetResponses[keyof UsersControllerGetResponses];

export type UsersControllerChangeData = {
    body: UserChangesDto;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/users/{id}';
};

export type UsersControllerChangeResponses = {
    200: UserDto;
};

export type UsersControllerChangeResponse = UsersControllerChangeResponses[keyof UsersControllerChangeResponses];

export type UsersControllerConfirmData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/users/{id}/confirm';
};

export type UsersControllerConfirmResponses = {
    200: UserDto;
};

export type UsersControllerConfirmResponse = UsersControllerConfirmResponses[keyof UsersControllerConfirmResponses];

export type ClientsControllerListData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/clients';
};

export type ClientsControllerListResponses = {
    200: {
        items: Array<ClientDto>;
        next?: string;
    };
};

export type ClientsControllerListResponse = ClientsControllerListResponses[keyof ClientsControllerListResponses];

export type ClientsControllerApproveData = {
    body: NewClientDto;
    path?: never;
    query?: never;
    url: '/v1/clients';
};

export type ClientsControllerApproveResponses = {
    201: ApprovedClientDto;
};

export type ClientsControllerApproveResponse = ClientsControllerApproveResponses[keyof ClientsControllerApproveResponses];

export type ClientsControllerRevokeData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/clients/{id}';
};

export type ClientsControllerRevokeResponses = {
    204: void;
};

export type ClientsControllerRevokeResponse = ClientsControllerRevokeResponses[keyof ClientsControllerRevokeResponses];

export type ClientsControllerGetData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/clients/{id}';
};

export type ClientsControllerGetResponses = {
    200: ClientDto;
};

export type ClientsControllerGetResponse = ClientsControllerGetResponses[keyof ClientsControllerGetResponses];

export type ClientsControllerSetRightsData = {
    body: RightsDto;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/clients/{id}';
};

export type ClientsControllerSetRightsResponses = {
    200: ClientDto;
};

export type ClientsControllerSetRightsResponse = ClientsControllerSetRightsResponses[keyof ClientsControllerSetRightsResponses];

export type ClientsControllerReplaceKeyData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/clients/{id}/key';
};

export type ClientsControllerReplaceKeyResponses = {
    200: ApprovedClientDto;
};

export type ClientsControllerReplaceKeyResponse = ClientsControllerReplaceKeyResponses[keyof ClientsControllerReplaceKeyResponses];

export type ClientsControllerConfirmData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/clients/{id}/confirm';
};

export type ClientsControllerConfirmResponses = {
    200: ClientDto;
};

export type ClientsControllerConfirmResponse = ClientsControllerConfirmResponses[keyof ClientsControllerConfirmResponses];

export type RevokedClientsControllerListData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/revoked-clients';
};

export type RevokedClientsControllerListResponses = {
    200: {
        items: Array<RevokedClientDto>;
        next?: string;
    };
};

export type RevokedClientsControllerListResponse = RevokedClientsControllerListResponses[keyof RevokedClientsControllerListResponses];

export type ClientRequestsControllerListData = {
    body?: never;
    path?: never;
    query?: {
        limit?: number;
        /**
         * The `next` of the page before.
         */
        cursor?: string;
        status?: 'pending' | 'approved' | 'collected' | 'denied' | 'expired';
    };
    url: '/v1/client-requests';
};

export type ClientRequestsControllerListResponses = {
    200: {
        items: Array<ClientRequestDto>;
        next?: string;
    };
};

export type ClientRequestsControllerListResponse = ClientRequestsControllerListResponses[keyof ClientRequestsControllerListResponses];

export type ClientRequestsControllerAskData = {
    body: IntroductionDto;
    path?: never;
    query?: never;
    url: '/v1/client-requests';
};

export type ClientRequestsControllerAskResponses = {
    202: NewClientRequestDto;
};

export type ClientRequestsControllerAskResponse = ClientRequestsControllerAskResponses[keyof ClientRequestsControllerAskResponses];

export type ClientRequestsControllerCollectData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/client-requests/{id}/key';
};

export type ClientRequestsControllerCollectResponses = {
    200: ApprovedClientDto;
    /**
     * The operator has not decided yet.
     */
    202: ClientRequestDto;
};

export type ClientRequestsControllerCollectResponse = ClientRequestsControllerCollectResponses[keyof ClientRequestsControllerCollectResponses];

export type ClientRequestsControllerGetData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/client-requests/{id}';
};

export type ClientRequestsControllerGetResponses = {
    200: ClientRequestDto;
};

export type ClientRequestsControllerGetResponse = ClientRequestsControllerGetResponses[keyof ClientRequestsControllerGetResponses];

export type ClientRequestsControllerDecideData = {
    body: ClientDecisionDto;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/client-requests/{id}';
};

export type ClientRequestsControllerDecideResponses = {
    200: ClientRequestDto;
};

export type ClientRequestsControllerDecideResponse = ClientRequestsControllerDecideResponses[keyof ClientRequestsControllerDecideResponses];

export type AuditControllerListData = {
    body?: never;
    path?: never;
    query?: {
        /**
         * A type such as `approval.denied`, or its first word.
         */
        type?: string;
        /**
         * Only what this app did, or what was decided about it.
         */
        client?: string;
        /**
         * Only what this person and their apps did.
         */
        user?: string;
        /**
         * From this time on.
         */
        since?: string;
        /**
         * Before this time.
         */
        until?: string;
        limit?: number;
        /**
         * The `next` of the page before.
         */
        cursor?: string;
    };
    url: '/v1/audit';
};

export type AuditControllerListResponses = {
    200: {
        items: Array<AuditEntryDto>;
        next?: string;
    };
};

export type AuditControllerListResponse = AuditControllerListResponses[keyof AuditControllerListResponses];

export type AuditControllerExportData = {
    body?: never;
    path?: never;
    query?: {
        /**
         * A type such as `approval.denied`, or its first word.
         */
        type?: string;
        /**
         * Only what this app did, or what was decided about it.
         */
        client?: string;
        /**
         * Only what this person and their apps did.
         */
        user?: string;
        /**
         * From this time on.
         */
        since?: string;
        /**
         * Before this time.
         */
        until?: string;
        format?: 'csv' | 'jsonl';
    };
    url: '/v1/audit/export';
};

export type AuditControllerExportResponses = {
    200: string;
};

export type AuditControllerExportResponse = AuditControllerExportResponses[keyof AuditControllerExportResponses];

export type AuditControllerGetData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/audit/{id}';
};

export type AuditControllerGetResponses = {
    200: AuditEntryDto;
};

export type AuditControllerGetResponse = AuditControllerGetResponses[keyof AuditControllerGetResponses];

export type SettingsControllerReadData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/settings';
};

export type SettingsControllerReadResponses = {
    200: SettingsDto;
};

export type SettingsControllerReadResponse = SettingsControllerReadResponses[keyof SettingsControllerReadResponses];

export type SettingsControllerChangeData = {
    body: SettingsChangesDto;
    path?: never;
    query?: never;
    url: '/v1/settings';
};

export type SettingsControllerChangeResponses = {
    200: SettingsDto;
};

export type SettingsControllerChangeResponse = SettingsControllerChangeResponses[keyof SettingsControllerChangeResponses];

export type ModelControllerStatusData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/model';
};

export type ModelControllerStatusResponses = {
    200: ModelDto;
};

export type ModelControllerStatusResponse = ModelControllerStatusResponses[keyof ModelControllerStatusResponses];

export type ModelControllerExamineData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/model/exam';
};

export type ModelControllerExamineResponses = {
    200: ModelDto;
};

export type ModelControllerExamineResponse = ModelControllerExamineResponses[keyof ModelControllerExamineResponses];

export type ServiceControllerHealthData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/healthz';
};

export type ServiceControllerHealthResponses = {
    /**
     * It runs, and serves calls.
     */
    200: RunningDto;
};

export type ServiceControllerHealthResponse = ServiceControllerHealthResponses[keyof ServiceControllerHealthResponses];

export type ServiceControllerReadyData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/readyz';
};

export type ServiceControllerReadyResponses = {
    /**
     * Postgres and Temporal answer, and a worker has asked for builds.
     */
    200: ReadyDto;
};

export type ServiceControllerReadyResponse = ServiceControllerReadyResponses[keyof ServiceControllerReadyResponses];

export type ServiceControllerRecipeSchemaData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/schemas/recipe';
};

export type ServiceControllerRecipeSchemaResponses = {
    200: {
        [key: string]: Json;
    };
};

export type ServiceControllerRecipeSchemaResponse = ServiceControllerRecipeSchemaResponses[keyof ServiceControllerRecipeSchemaResponses];

export type WatchesControllerListData = {
    body?: never;
    path?: never;
    query?: {
        limit?: number;
        /**
         * The `next` of the page before.
         */
        cursor?: string;
        /**
         * A tool's full name.
         */
        tool?: string;
    };
    url: '/v1/watches';
};

export type WatchesControllerListResponses = {
    200: {
        items: Array<WatchDto>;
        next?: string;
    };
};

export type WatchesControllerListResponse = WatchesControllerListResponses[keyof WatchesControllerListResponses];

export type WatchesControllerCreateData = {
    body: NewWatchDto;
    path?: never;
    query?: never;
    url: '/v1/watches';
};

export type WatchesControllerCreateResponses = {
    201: CreatedWatchDto;
};

export type WatchesControllerCreateResponse = WatchesControllerCreateResponses[keyof WatchesControllerCreateResponses];

export type WatchesControllerRemoveData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/watches/{id}';
};

export type WatchesControllerRemoveResponses = {
    204: void;
};

export type WatchesControllerRemoveResponse = WatchesControllerRemoveResponses[keyof WatchesControllerRemoveResponses];

export type WatchesControllerGetData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/watches/{id}';
};

export type WatchesControllerGetResponses = {
    200: WatchDto;
};

export type WatchesControllerGetResponse = WatchesControllerGetResponses[keyof WatchesControllerGetResponses];

export type WatchesControllerChangeData = {
    body: WatchChangesDto;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/watches/{id}';
};

export type WatchesControllerChangeResponses = {
    200: WatchDto;
};

export type WatchesControllerChangeResponse = WatchesControllerChangeResponses[keyof WatchesControllerChangeResponses];

export type WatchesControllerPauseData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/watches/{id}/pause';
};

export type WatchesControllerPauseResponses = {
    200: WatchDto;
};

export type WatchesControllerPauseResponse = WatchesControllerPauseResponses[keyof WatchesControllerPauseResponses];

export type WatchesControllerResumeData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/watches/{id}/resume';
};

export type WatchesControllerResumeResponses = {
    200: WatchDto;
};

export type WatchesControllerResumeResponse = WatchesControllerResumeResponses[keyof WatchesControllerResumeResponses];

export type WatchesControllerRunNowData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/watches/{id}/run';
};

export type WatchesControllerRunNowResponses = {
    202: WatchDto;
};

export type WatchesControllerRunNowResponse = WatchesControllerRunNowResponses[keyof WatchesControllerRunNowResponses];

export type WatchesControllerChangesData = {
    body?: never;
    path: {
        id: string;
    };
    query?: {
        limit?: number;
        /**
         * The `next` of the page before.
         */
        cursor?: string;
        /**
         * The last `sequence` that you have seen, or 0. With it events come oldest first, without it newest first.
         */
        after?: number;
    };
    url: '/v1/watches/{id}/changes';
};

export type WatchesControllerChangesResponses = {
    200: {
        items: Array<RowsEventDto | FailuresEventDto>;
        next?: string;
    };
};

export type WatchesControllerChangesResponse = WatchesControllerChangesResponses[keyof WatchesControllerChangesResponses];

export type WatchesControllerRunsData = {
    body?: never;
    path: {
        id: string;
    };
    query?: {
        limit?: number;
        /**
         * The `next` of the page before.
         */
        cursor?: string;
        status?: 'succeeded' | 'failed';
    };
    url: '/v1/watches/{id}/runs';
};

export type WatchesControllerRunsResponses = {
    200: {
        items: Array<WatchRunDto>;
        next?: string;
    };
};

export type WatchesControllerRunsResponse = WatchesControllerRunsResponses[keyof WatchesControllerRunsResponses];

export type WatchDeliveriesControllerTestData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/watches/{id}/test';
};

export type WatchDeliveriesControllerTestResponses = {
    200: DeliveryDto;
};

export type WatchDeliveriesControllerTestResponse = WatchDeliveriesControllerTestResponses[keyof WatchDeliveriesControllerTestResponses];

export type WatchDeliveriesControllerRotateSecretData = {
    body: RotateSecretDto;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/watches/{id}/secret';
};

export type WatchDeliveriesControllerRotateSecretResponses = {
    200: SecretDto;
};

export type WatchDeliveriesControllerRotateSecretResponse = WatchDeliveriesControllerRotateSecretResponses[keyof WatchDeliveriesControllerRotateSecretResponses];

export type WatchDeliveriesControllerListData = {
    body?: never;
    path: {
        id: string;
    };
    query?: {
        limit?: number;
        /**
         * The `next` of the page before.
         */
        cursor?: string;
        status?: 'pending' | 'delivered' | 'failed' | 'unsent';
    };
    url: '/v1/watches/{id}/deliveries';
};

export type WatchDeliveriesControllerListResponses = {
    200: {
        items: Array<DeliveryDto>;
        next?: string;
    };
};

export type WatchDeliveriesControllerListResponse = WatchDeliveriesControllerListResponses[keyof WatchDeliveriesControllerListResponses];

export type WatchDeliveriesControllerGetData = {
    body?: never;
    path: {
        id: string;
        delivery: string;
    };
    query?: never;
    url: '/v1/watches/{id}/deliveries/{delivery}';
};

export type WatchDeliveriesControllerGetResponses = {
    200: DeliveryDetailDto;
};

export type WatchDeliveriesControllerGetResponse = WatchDeliveriesControllerGetResponses[keyof WatchDeliveriesControllerGetResponses];

export type WatchDeliveriesControllerRedeliverData = {
    body?: never;
    path: {
        id: string;
        delivery: string;
    };
    query?: never;
    url: '/v1/watches/{id}/deliveries/{delivery}/redeliver';
};

export type WatchDeliveriesControllerRedeliverResponses = {
    202: DeliveryDto;
};

export type WatchDeliveriesControllerRedeliverResponse = WatchDeliveriesControllerRedeliverResponses[keyof WatchDeliveriesControllerRedeliverResponses];

export type WatchDeliveriesControllerGiveUpData = {
    body?: never;
    path: {
        id: string;
        delivery: string;
    };
    query?: never;
    url: '/v1/watches/{id}/deliveries/{delivery}/give-up';
};

export type WatchDeliveriesControllerGiveUpResponses = {
    200: DeliveryDto;
};

export type WatchDeliveriesControllerGiveUpResponse = WatchDeliveriesControllerGiveUpResponses[keyof WatchDeliveriesControllerGiveUpResponses];

export type FeedsControllerReadData = {
    body?: never;
    path: {
        token: string;
    };
    query?: never;
    url: '/v1/feeds/{token}';
};

export type FeedsControllerReadResponses = {
    /**
     * Its latest events.
     */
    200: string;
};

export type FeedsControllerReadResponse = FeedsControllerReadResponses[keyof FeedsControllerReadResponses];

export type WebhookControllerRemoveData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/webhook';
};

export type WebhookControllerRemoveResponses = {
    204: void;
};

export type WebhookControllerRemoveResponse = WebhookControllerRemoveResponses[keyof WebhookControllerRemoveResponses];

export type WebhookControllerGetData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/webhook';
};

export type WebhookControllerGetResponses = {
    200: WebhookDto;
};

export type WebhookControllerGetResponse = WebhookControllerGetResponses[keyof WebhookControllerGetResponses];

export type WebhookControllerSetData = {
    body: SetWebhookDto;
    path?: never;
    query?: never;
    url: '/v1/webhook';
};

export type WebhookControllerSetResponses = {
    200: WebhookDto;
};

export type WebhookControllerSetResponse = WebhookControllerSetResponses[keyof WebhookControllerSetResponses];

export type WebhookControllerTestData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/webhook/test';
};

export type WebhookControllerTestResponses = {
    200: DeliveryDto;
};

export type WebhookControllerTestResponse = WebhookControllerTestResponses[keyof WebhookControllerTestResponses];

export type WebhookControllerRotateSecretData = {
    body: RotateSecretDto;
    path?: never;
    query?: never;
    url: '/v1/webhook/secret';
};

export type WebhookControllerRotateSecretResponses = {
    200: SecretDto;
};

export type WebhookControllerRotateSecretResponse = WebhookControllerRotateSecretResponses[keyof WebhookControllerRotateSecretResponses];

export type WebhookControllerDeliveriesData = {
    body?: never;
    path?: never;
    query?: {
        limit?: number;
        /**
         * The `next` of the page before.
         */
        cursor?: string;
        status?: 'pending' | 'delivered' | 'failed' | 'unsent';
    };
    url: '/v1/webhook/deliveries';
};

export type WebhookControllerDeliveriesResponses = {
    200: {
        items: Array<DeliveryDto>;
        next?: string;
    };
};

export type WebhookControllerDeliveriesResponse = WebhookControllerDeliveriesResponses[keyof WebhookControllerDeliveriesResponses];

export type WebhookControllerDeliveryData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/webhook/deliveries/{id}';
};

export type WebhookControllerDeliveryResponses = {
    200: DeliveryDetailDto;
};

export type WebhookControllerDeliveryResponse = WebhookControllerDeliveryResponses[keyof WebhookControllerDeliveryResponses];

export type WebhookControllerRedeliverData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/webhook/deliveries/{id}/redeliver';
};

export type WebhookControllerRedeliverResponses = {
    202: DeliveryDto;
};

export type WebhookControllerRedeliverResponse = WebhookControllerRedeliverResponses[keyof WebhookControllerRedeliverResponses];

export type WebhookControllerGiveUpData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/webhook/deliveries/{id}/give-up';
};

export type WebhookControllerGiveUpResponses = {
    200: DeliveryDto;
};

export type WebhookControllerGiveUpResponse = WebhookControllerGiveUpResponses[keyof WebhookControllerGiveUpResponses];

export type OwnWebhookControllerRemoveData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/me/webhook';
};

export type OwnWebhookControllerRemoveResponses = {
    204: void;
};

export type OwnWebhookControllerRemoveResponse = OwnWebhookControllerRemoveResponses[keyof OwnWebhookControllerRemoveResponses];

export type OwnWebhookControllerGetData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/me/webhook';
};

export type OwnWebhookControllerGetResponses = {
    200: WebhookDto;
};

export type OwnWebhookControllerGetResponse = OwnWebhookControllerGetResponses[keyof OwnWebhookControllerGetResponses];

export type OwnWebhookControllerSetData = {
    body: SetWebhookDto;
    path?: never;
    query?: never;
    url: '/v1/me/webhook';
};

export type OwnWebhookControllerSetResponses = {
    200: WebhookDto;
};

export type OwnWebhookControllerSetResponse = OwnWebhookControllerSetResponses[keyof OwnWebhookControllerSetResponses];

export type OwnWebhookControllerTestData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/me/webhook/test';
};

export type OwnWebhookControllerTestResponses = {
    200: DeliveryDto;
};

export type OwnWebhookControllerTestResponse = OwnWebhookControllerTestResponses[keyof OwnWebhookControllerTestResponses];

export type OwnWebhookControllerRotateSecretData = {
    body: RotateSecretDto;
    path?: never;
    query?: never;
    url: '/v1/me/webhook/secret';
};

export type OwnWebhookControllerRotateSecretResponses = {
    200: SecretDto;
};

export type OwnWebhookControllerRotateSecretResponse = OwnWebhookControllerRotateSecretResponses[keyof OwnWebhookControllerRotateSecretResponses];

export type OwnWebhookControllerDeliveriesData = {
    body?: never;
    path?: never;
    query?: {
        limit?: number;
        /**
         * The `next` of the page before.
         */
        cursor?: string;
        status?: 'pending' | 'delivered' | 'failed' | 'unsent';
    };
    url: '/v1/me/webhook/deliveries';
};

export type OwnWebhookControllerDeliveriesResponses = {
    200: {
        items: Array<DeliveryDto>;
        next?: string;
    };
};

export type OwnWebhookControllerDeliveriesResponse = OwnWebhookControllerDeliveriesResponses[keyof OwnWebhookControllerDeliveriesResponses];

export type OwnWebhookControllerDeliveryData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/me/webhook/deliveries/{id}';
};

export type OwnWebhookControllerDeliveryResponses = {
    200: DeliveryDetailDto;
};

export type OwnWebhookControllerDeliveryResponse = OwnWebhookControllerDeliveryResponses[keyof OwnWebhookControllerDeliveryResponses];

export type OwnWebhookControllerRedeliverData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/me/webhook/deliveries/{id}/redeliver';
};

export type OwnWebhookControllerRedeliverResponses = {
    202: DeliveryDto;
};

export type OwnWebhookControllerRedeliverResponse = OwnWebhookControllerRedeliverResponses[keyof OwnWebhookControllerRedeliverResponses];

export type OwnWebhookControllerGiveUpData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/me/webhook/deliveries/{id}/give-up';
};

export type OwnWebhookControllerGiveUpResponses = {
    200: DeliveryDto;
};

export type OwnWebhookControllerGiveUpResponse = OwnWebhookControllerGiveUpResponses[keyof OwnWebhookControllerGiveUpResponses];

export type ReceiversControllerListData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/receivers';
};

export type ReceiversControllerListResponses = {
    200: {
        items: Array<ReceiverDto>;
        next?: string;
    };
};

export type ReceiversControllerListResponse = ReceiversControllerListResponses[keyof ReceiversControllerListResponses];

export type ReceiversControllerRemoveData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/receivers/{id}';
};

export type ReceiversControllerRemoveResponses = {
    204: void;
};

export type ReceiversControllerRemoveResponse = ReceiversControllerRemoveResponses[keyof ReceiversControllerRemoveResponses];

export type ConsentsControllerGetData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/oauth-requests/{id}';
};

export type ConsentsControllerGetResponses = {
    200: OAuthRequestDto;
};

export type ConsentsControllerGetResponse = ConsentsControllerGetResponses[keyof ConsentsControllerGetResponses];

export type ConsentsControllerDecideData = {
    body: ClientDecisionDto;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/oauth-requests/{id}';
};

export type ConsentsControllerDecideResponses = {
    200: OAuthAnswerDto;
};

export type ConsentsControllerDecideResponse = ConsentsControllerDecideResponses[keyof ConsentsControllerDecideResponses];

export type FolderControllerExportData = {
    body: ExportOrderDto;
    path?: never;
    query?: never;
    url: '/v1/folder/export';
};

export type FolderControllerExportResponses = {
    200: ExportedDto;
};

export type FolderControllerExportResponse = FolderControllerExportResponses[keyof FolderControllerExportResponses];

export type FolderControllerPlanData = {
    body: FolderOrderDto;
    path?: never;
    query?: never;
    url: '/v1/folder/plan';
};

export type FolderControllerPlanResponses = {
    200: PlanDto;
};

export type FolderControllerPlanResponse = FolderControllerPlanResponses[keyof FolderControllerPlanResponses];

export type FolderControllerStartTrialsData = {
    body: TrialsOrderDto;
    path?: never;
    query?: never;
    url: '/v1/folder/trials';
};

export type FolderControllerStartTrialsResponses = {
    202: TrialsDto;
};

export type FolderControllerStartTrialsResponse = FolderControllerStartTrialsResponses[keyof FolderControllerStartTrialsResponses];

export type FolderControllerApplyData = {
    body: ApplyDto;
    path?: never;
    query?: never;
    url: '/v1/folder/apply';
};

export type FolderControllerApplyResponses = {
    200: PlanDto;
};

export type FolderControllerApplyResponse = FolderControllerApplyResponses[keyof FolderControllerApplyResponses];

export type InsightsControllerAboutData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/about';
};

export type InsightsControllerAboutResponses = {
    200: AboutDto;
};

export type InsightsControllerAboutResponse = InsightsControllerAboutResponses[keyof InsightsControllerAboutResponses];

export type InsightsControllerCountData = {
    body?: never;
    path?: never;
    query?: {
        period?: 'hour' | 'day' | 'week' | 'month';
        /**
         * A tool's full name. By default, all tools.
         */
        tool?: string;
    };
    url: '/v1/statistics';
};

export type InsightsControllerCountResponses = {
    200: StatisticsDto;
};

export type InsightsControllerCountResponse = InsightsControllerCountResponses[keyof InsightsControllerCountResponses];

export type InsightsControllerScreenshotData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/jobs/{id}/screenshot';
};

export type InsightsControllerScreenshotResponses = {
    200: ScreenshotDto;
    /**
     * There is none.
     */
    204: void;
};

export type InsightsControllerScreenshotResponse = InsightsControllerScreenshotResponses[keyof InsightsControllerScreenshotResponses];

export type InsightsControllerScheduleData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/watches/{id}/schedule';
};

export type InsightsControllerScheduleResponses = {
    200: ScheduleLinkDto;
};

export type InsightsControllerScheduleResponse = InsightsControllerScheduleResponses[keyof InsightsControllerScheduleResponses];

export type InvitationsControllerAddData = {
    body: NewUserDto;
    path?: never;
    query?: never;
    url: '/v1/invitations';
};

export type InvitationsControllerAddResponses = {
    201: InvitationDto;
};

export type InvitationsControllerAddResponse = InvitationsControllerAddResponses[keyof InvitationsControllerAddResponses];

export type InvitationsControllerRenewData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/users/{id}/invitation';
};

export type InvitationsControllerRenewResponses = {
    201: InvitationDto;
};

export type InvitationsControllerRenewResponse = InvitationsControllerRenewResponses[keyof InvitationsControllerRenewResponses];

export type InvitationsControllerAcceptData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/invitations/accept';
};

export type InvitationsControllerAcceptResponses = {
    201: JoinedUserDto;
};

export type InvitationsControllerAcceptResponse = InvitationsControllerAcceptResponses[keyof InvitationsControllerAcceptResponses];

export type ProviderControllerGetData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/oidc';
};

export type ProviderControllerGetResponses = {
    200: ProviderDto;
};

export type ProviderControllerGetResponse = ProviderControllerGetResponses[keyof ProviderControllerGetResponses];

export type ProviderControllerBeginData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/oidc/sign-ins';
};

export type ProviderControllerBeginResponses = {
    201: ProviderSignInDto;
};

export type ProviderControllerBeginResponse = ProviderControllerBeginResponses[keyof ProviderControllerBeginResponses];

export type ProviderControllerFinishData = {
    body: ProviderAnswerDto;
    path?: never;
    query?: never;
    url: '/v1/oidc/sessions';
};

export type ProviderControllerFinishResponses = {
    201: SessionDto;
};

export type ProviderControllerFinishResponse = ProviderControllerFinishResponses[keyof ProviderControllerFinishResponses];

export type ManualControllerGetData = {
    body?: never;
    path: {
        page: string;
    };
    query?: never;
    url: '/v1/docs/{page}';
};

export type ManualControllerGetResponses = {
    200: ManualPageDto;
};

export type ManualControllerGetResponse = ManualControllerGetResponses[keyof ManualControllerGetResponses];

export type PicturesControllerOfPageData = {
    body: PageOrderDto;
    path?: never;
    query?: never;
    url: '/v1/pictures';
};

export type PicturesControllerOfPageResponses = {
    200: PictureDto;
};

export type PicturesControllerOfPageResponse = PicturesControllerOfPageResponses[keyof PicturesControllerOfPageResponses];

export type PicturesControllerOfCallData = {
    body: CallPictureDto;
    path: {
        name: string;
    };
    query?: never;
    url: '/v1/tools/{name}/picture';
};

export type PicturesControllerOfCallResponses = {
    200: PictureDto;
};

export type PicturesControllerOfCallResponse = PicturesControllerOfCallResponses[keyof PicturesControllerOfCallResponses];

export type PicturesControllerOfJobData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/jobs/{id}/picture';
};

export type PicturesControllerOfJobResponses = {
    200: JobPictureDto;
    /**
     * The job has nothing to show.
     */
    204: void;
};

export type PicturesControllerOfJobResponse = PicturesControllerOfJobResponses[keyof PicturesControllerOfJobResponses];

export type SignInControllerMakeLinkData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/sign-in-links';
};

export type SignInControllerMakeLinkResponses = {
    201: SignInLinkDto;
};

export type SignInControllerMakeLinkResponse = SignInControllerMakeLinkResponses[keyof SignInControllerMakeLinkResponses];

export type SignInControllerRedeemData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/sign-in-links/redeem';
};

export type SignInControllerRedeemResponses = {
    201: SessionDto;
};

export type SignInControllerRedeemResponse = SignInControllerRedeemResponses[keyof SignInControllerRedeemResponses];

export type SignInControllerCloseData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/session';
};

export type SignInControllerCloseResponses = {
    204: void;
};

export type SignInControllerCloseResponse = SignInControllerCloseResponses[keyof SignInControllerCloseResponses];

export type SignInControllerOpenData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/session';
};

export type SignInControllerOpenResponses = {
    201: SessionDto;
};

export type SignInControllerOpenResponse = SignInControllerOpenResponses[keyof SignInControllerOpenResponses];

export type UpkeepControllerFailuresData = {
    body?: never;
    path?: never;
    query?: never;
    url: '/v1/failures';
};

export type UpkeepControllerFailuresResponses = {
    200: {
        items: Array<ToolFailureDto>;
        next?: string;
    };
};

export type UpkeepControllerFailuresResponse = UpkeepControllerFailuresResponses[keyof UpkeepControllerFailuresResponses];

export type UpkeepControllerOfToolData = {
    body?: never;
    path: {
        name: string;
    };
    query?: never;
    url: '/v1/tools/{name}/dependents';
};

export type UpkeepControllerOfToolResponses = {
    200: DependentsDto;
};

export type UpkeepControllerOfToolResponse = UpkeepControllerOfToolResponses[keyof UpkeepControllerOfToolResponses];

export type UpkeepControllerOfLoginData = {
    body?: never;
    path: {
        id: string;
    };
    query?: never;
    url: '/v1/logins/{id}/dependents';
};

export type UpkeepControllerOfLoginResponses = {
    200: DependentsDto;
};

export type UpkeepControllerOfLoginResponse = UpkeepControllerOfLoginResponses[keyof UpkeepControllerOfLoginResponses];
