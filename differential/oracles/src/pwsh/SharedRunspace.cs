// A runspace that serves case after case. Opening one costs far more than most cases do.

using System;
using System.Collections.Generic;
using System.Linq;
using System.Management.Automation;
using System.Management.Automation.Host;
using System.Management.Automation.Runspaces;
using Microsoft.PowerShell.Commands;

public sealed class SharedRunspace : IDisposable
{
    // Bounds the harm of a change that Reset does not know of.
    const int MostCases = 500;

    static readonly string[] Tables = { "Function:", "Alias:" };

    // Looking these up by name would take longer than running them.
    static readonly CmdletInfo OutDefault = new("Out-Default", typeof(OutDefaultCommand));
    static readonly CmdletInfo GetModule = new("Get-Module", typeof(GetModuleCommand));
    static readonly CmdletInfo SetStrictMode = new("Set-StrictMode", typeof(SetStrictModeCommand));

    readonly Runspace runspace;
    readonly EngineIntrinsics engine;
    readonly Dictionary<string, string> definitions;
    readonly string settings;
    int cases;

    public SharedRunspace(PSHost host)
    {
        runspace = RunspaceFactory.CreateRunspace(host, InitialSessionState.CreateDefault2());
        runspace.ThreadOptions = PSThreadOptions.ReuseThread;
        runspace.Open();
        // It loads the modules that most cases need.
        Run("Get-Item . | Out-String");
        engine = (EngineIntrinsics)runspace.SessionStateProxy.GetVariable("ExecutionContext");
        definitions = Definitions();
        settings = Settings();
    }

    public void Run(string text)
    {
        using var shell = PowerShell.Create(runspace);
        try
        {
            // As under -Command, the output is formatted, which can run script blocks.
            shell.AddScript(text).AddCommand(OutDefault).Invoke();
        }
        catch (RuntimeException)
        {
            // A case may fail. Only the stub's record counts.
        }
    }

    // Undoes what the last case did. False if that cannot be done.
    public bool Reset()
    {
        try
        {
            if (++cases == MostCases || Settings() != settings)
                return false;
            // It clears variables, events and breakpoints, and returns to the process's folder.
            runspace.ResetRunspaceState();
            var now = Definitions();
            foreach (var path in now.Keys.Except(definitions.Keys))
                engine.InvokeProvider.Item.Remove(new[] { path }, false, true, true);
            using var shell = PowerShell.Create(runspace);
            shell.AddCommand(SetStrictMode).AddParameter("Off").Invoke();
            return definitions.All(it => now.GetValueOrDefault(it.Key) == it.Value);
        }
        catch (Exception)
        {
            // The case has closed the runspace, or made a constant.
            return false;
        }
    }

    public void Dispose() => runspace.Dispose();

    Dictionary<string, string> Definitions()
    {
        var found = new Dictionary<string, string>();
        foreach (var table in Tables)
            foreach (var item in engine.InvokeProvider.ChildItem.Get(table, false))
                if (item.BaseObject is CommandInfo command)
                    found[table + command.Name] = command.Definition;
        return found;
    }

    // All else that bears on which program a name starts.
    string Settings()
    {
        var (state, lookup) = (engine.SessionState, engine.InvokeCommand);
        using var shell = PowerShell.Create(runspace);
        return string.Join(
            " ",
            state.LanguageMode,
            string.Concat(state.Applications),
            string.Concat(state.Scripts),
            string.Concat(state.Drive.GetAll()),
            string.Concat(shell.AddCommand(GetModule).Invoke()),
            lookup.PreCommandLookupAction,
            lookup.PostCommandLookupAction,
            lookup.CommandNotFoundAction,
            lookup.LocationChangedAction);
    }
}
