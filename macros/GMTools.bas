Attribute VB_Name = "GMTools"
Option Explicit

' The buttons on the Start sheet. Each runs the function of gmtools.excel that it names,
' which does the work and reports on Start.

Public Sub CheckOrders()
    RunGMTools "check"
End Sub

Public Sub ResolveTurn()
    RunGMTools "resolve_turn"
End Sub

Public Sub ResolveEconomy()
    RunGMTools "resolve_economy"
End Sub

Public Sub ResolveBattles()
    RunGMTools "resolve_battles"
End Sub

Public Sub ResolveExpansion()
    RunGMTools "resolve_expansion"
End Sub

Public Sub ExportUpdate()
    RunGMTools "export_update"
End Sub

Private Sub RunGMTools(ByVal action As String)
    RunPython "import gmtools.excel; gmtools.excel." & action & "()"
End Sub
