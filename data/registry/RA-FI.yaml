group: RA-FI
labels: {en: Municipal finance, fr: Finances municipales}
indicators:
  - code: RA-FI1
    name: municipal_budget_per_person
    labels: {en: Municipal budget per person, fr: Budget municipal par habitant}
    definition: >-
      Total expenditure, operating and capital, in the municipality's initial budget for one
      fiscal year, at current prices, divided by the census population. Annexed budgets of
      utilities are left out. Where only a ceiling or the outturn is published, it is cited with
      that status.
    unit: LCU per person
    kind: ratio
    formula: budget / people
    raw:
      budget: {unit: LCU, about: total budgeted expenditure for one fiscal year}
      people: {unit: people, about: census population, cell: [census_population]}
    tiers: [city, district]
    bounds: [0, null]
    band: [1, 200000000]
    comparable: false
    note: >-
      In local currency units at current prices, so values from different countries or years
      cannot be ranked. The band is wide enough for all the currencies.
    standard: ISO 37120 finance
    terms:
      en: [total budget, total expenditure, budget ceiling, composite budget]
      fr: [budget communal, budget primitif, total des dépenses]
      ar: [ميزانية الجماعة, إجمالي الموازنة, مجموع النفقات, إجمالي المصروفات]
      pt: [orçamento municipal, despesa total, orçamento autárquico]
      es: [presupuesto municipal, presupuesto inicial, total de gastos]
      vi: [tổng chi ngân sách, dự toán chi ngân sách, chi ngân sách địa phương]

  - code: RA-FI2
    name: own_revenue_share
    labels: {en: Own-source revenue, fr: Part des recettes propres}
    definition: >-
      Local taxes, fees, charges and property income collected for the municipality, as a share of
      its total revenue actually received in the same fiscal year. Transfers, grants and shares of
      national taxes count only in the total; loans and balances brought forward count in neither.
    unit: "%"
    kind: share
    formula: 100 * own / revenue
    raw:
      own: {unit: LCU, about: own-source revenue actually received}
      revenue: {unit: LCU, about: total revenue received without loans or opening balances}
    tiers: [city, district]
    bounds: [0, 100]
    band: [1, 98]
    standard: ISO 37120 finance
    terms:
      en: [own-source revenue, internally generated funds, IGF]
      fr: [recettes propres, ressources propres, autonomie financière]
      ar: [الموارد الذاتية, المداخيل الذاتية, الإيرادات الذاتية]
      pt: [receitas próprias, receitas locais]
      es: [ingresos propios, autonomía financiera]
      vi: [thu ngân sách địa phương hưởng 100%, các khoản thu hưởng 100%]
    tables:
      topic: [receipts]
      printed:
        - en: own-source revenue share, own revenue as a percentage of total revenue,
            share of own revenue, IGF share of total revenue
          fr: part des recettes propres, taux d'autonomie financière, ratio d'autonomie financière
          es: participación de ingresos propios en el ingreso total, porcentaje de ingresos propios,
            autonomía financiera, autonomía fiscal
          pt: peso das receitas próprias, participação da receita própria, autonomia financeira,
            independência financeira
          ar: نسبة الموارد الذاتية, نسبة الإيرادات الذاتية, مؤشر الاستقلالية المالية
          vi: tỷ lệ tự chủ ngân sách, tỷ lệ tự cân đối ngân sách
          id: derajat desentralisasi fiskal, kontribusi PAD, rasio PAD terhadap pendapatan
      numerator:
        raw: own
        named:
          - en: internally generated funds, internally generated revenue, IGF, IGR,
              own-source revenue, own revenue, OSR, locally raised revenue, local revenue,
              total local sources, own income
            fr: recettes propres, ressources propres, recettes locales
            es: ingresos propios, recursos propios, ingresos propios permanentes, IPP,
              ingresos de gestión, ingresos locales
            pt: receitas próprias, receita própria, receitas locais, arrecadação própria
            ar: الإيرادات الذاتية, الموارد الذاتية, المداخيل الذاتية, الإيرادات المحلية
            vi: thu ngân sách địa phương hưởng 100%, các khoản thu hưởng 100%
            id: pendapatan asli daerah, PAD
        add:
          - property_tax
          - en: local taxes, fees, fines, licences, licenses, permits, rent, service charges,
              investment income, lands and royalties
            fr: impôts locaux, taxes locales, redevances, produits du domaine,
              produits des services, amendes
            es: impuestos, ingresos tributarios, ingresos no tributarios, tasas y contribuciones,
              derechos, productos, aprovechamientos, contribuciones de mejoras,
              venta de bienes y servicios, rentas de inversiones y multas
            pt: receitas fiscais, receitas não fiscais, receita tributária,
              impostos taxas e contribuições de melhoria, receita patrimonial, receita de serviços
            ar: الضرائب المحلية, الرسوم المحلية, مداخيل الأملاك, مداخيل الخدمات, الغرامات
            vi: phí và lệ phí, thu tiền thuê đất, lệ phí trước bạ
            id: pajak daerah, retribusi daerah, hasil pengelolaan kekayaan daerah yang dipisahkan,
              lain-lain PAD yang sah
        prefer: [actual]
        never: [budgeted, revised, forecast]
      denominator:
        raw: revenue
        named: [revenue, total]
        less: [financing]
        prefer: [actual]
        never: [budgeted, revised, forecast]
      others: [transfers]
      never: [part_year]

  - code: RA-FI3
    name: capital_spending_share
    labels: {en: Capital spending, fr: Part des dépenses d'investissement}
    definition: >-
      Actual spending on fixed assets (works, land and equipment) as a share of the municipality's
      total actual expenditure in the same fiscal year. Repayment of loan principal is left out of
      both.
    unit: "%"
    kind: share
    formula: 100 * capital / spending
    raw:
      capital: {unit: LCU, about: actual spending on fixed assets}
      spending: {unit: LCU, about: total actual expenditure without loan principal}
    tiers: [city, district]
    bounds: [0, 100]
    band: [1, 90]
    standard: ISO 37120 finance
    terms:
      en: [capital expenditure, capex, non-financial assets]
      fr: [dépenses d'investissement, dépenses d'équipement]
      ar: [نفقات التجهيز, نفقات الاستثمار, شراء الأصول غير المالية]
      pt: [despesas de capital, despesas de investimento]
      es: [gastos de capital, gastos de inversión, obras públicas]
      vi: [chi đầu tư phát triển, chi xây dựng cơ bản]

  - code: RA-FI4
    name: payroll_share
    labels: {en: Payroll in operating spending, fr: Poids de la masse salariale}
    definition: >-
      Wages, allowances and employer's contributions paid from the municipal budget, as a share of
      actual operating expenditure in the same fiscal year. Salaries that central government pays
      outside that budget are left out of both.
    unit: "%"
    kind: share
    formula: 100 * payroll / operating
    raw:
      payroll: {unit: LCU, about: actual compensation of employees}
      operating: {unit: LCU, about: actual operating expenditure}
    tiers: [city, district]
    bounds: [0, 100]
    band: [3, 95]
    terms:
      en: [compensation of employees, wages and salaries, personnel costs]
      fr: [dépenses de personnel, masse salariale, charges de personnel]
      ar: [نفقات الموظفين, كتلة الأجور, الأجور وتعويضات العاملين]
      pt: [despesas com pessoal, salários e remunerações]
      es: [gastos en personal, remuneraciones]
      vi: [chi tiền lương, chi thanh toán cá nhân]

  - code: RA-FI5
    name: budget_execution
    labels: {en: Budget execution, fr: Taux d'exécution du budget}
    definition: >-
      Total actual expenditure of the municipality in one fiscal year, as a share of total
      expenditure in the budget first approved for that year. Revised budgets are not used, so the
      value can exceed 100.
    unit: "%"
    kind: ratio
    formula: 100 * spent / approved
    raw:
      spent: {unit: LCU, about: total actual expenditure}
      approved: {unit: LCU, about: total expenditure in the initial approved budget}
    tiers: [city, district]
    bounds: [0, null]
    band: [15, 200]
    standard: SDG 16.6.1 (adapted to the municipality)
    terms:
      en: [budget execution, actual expenditure, expenditure performance]
      fr: [taux d'exécution budgétaire, dépenses réalisées, compte administratif]
      ar: [نسبة تنفيذ الميزانية, النفقات المنجزة, الحساب الختامي]
      pt: [execução orçamental, despesa realizada]
      es: [ejecución presupuestaria, gasto devengado]
      vi: [quyết toán chi ngân sách, thực hiện so với dự toán]

  - code: RA-FI6
    name: debt_service_ratio
    labels: {en: Debt service ratio, fr: Poids du service de la dette}
    definition: >-
      Interest and principal paid on the municipality's loans and bonds in one fiscal year, as a
      share of its operating revenue received in that year, recurrent transfers included. Arrears
      paid to suppliers are left out.
    unit: "%"
    kind: ratio
    formula: 100 * service / revenue
    raw:
      service: {unit: LCU, about: interest and principal paid}
      revenue: {unit: LCU, about: operating revenue actually received}
    tiers: [city, district]
    bounds: [0, null]
    band: [0, 50]
    standard: ISO 37120 finance
    terms:
      en: [debt service, loan repayment and interest]
      fr: [service de la dette, annuité de la dette]
      ar: [خدمة الدين, أقساط وفوائد القروض]
      pt: [serviço da dívida, encargos da dívida]
      es: [servicio de la deuda, amortización e intereses]
      vi: [chi trả nợ gốc và lãi, chi trả nợ]

  - code: RA-FI7
    name: tax_collection_rate
    labels: {en: Local tax collection rate, fr: Taux de recouvrement des impôts locaux}
    definition: >-
      Local taxes collected in one fiscal year, arrears included, as a share of the local taxes
      billed for that year. Budget forecasts do not count as bills, and fees and charges are left
      out of both.
    unit: "%"
    kind: ratio
    formula: 100 * collected / billed
    raw:
      collected: {unit: LCU, about: local taxes collected}
      billed: {unit: LCU, about: local taxes billed or assessed}
    tiers: [city, district]
    bounds: [0, null]
    band: [5, 130]
    standard: ISO 37120 finance
    terms:
      en: [tax collection rate, taxes billed, taxes collected]
      fr: [taux de recouvrement, émissions et recouvrements]
      ar: [نسبة التحصيل, نسبة الاستخلاص, الضرائب المحصلة]
      pt: [taxa de cobrança, impostos cobrados, impostos liquidados]
      es: [eficiencia de recaudación, impuestos emitidos, impuestos recaudados]
      vi: [tỷ lệ thu thuế, số thuế đã thu, số thuế phải thu]

  - code: RA-FI8
    name: property_tax_share
    labels: {en: Property tax in municipal revenue, fr: Part de l'impôt foncier dans les recettes}
    definition: >-
      Recurrent taxes on land and buildings received by the municipality, as a share of its total
      revenue received in the same fiscal year, without loans or balances brought forward. Taxes
      on transfers of property and proceeds of land sales do not count as property tax.
    unit: "%"
    kind: share
    formula: 100 * tax / revenue
    raw:
      tax: {unit: LCU, about: recurrent taxes on land and buildings received}
      revenue: {unit: LCU, about: total revenue received without loans or opening balances}
    tiers: [city, district]
    bounds: [0, 100]
    band: [0, 60]
    terms:
      en: [property tax, property rates]
      fr: [impôt foncier, taxe d'habitation, taxe sur les terrains urbains non bâtis]
      ar: [الضريبة العقارية, رسم السكن, الرسم على الأراضي الحضرية غير المبنية]
      pt: [imposto predial autárquico, IPRA]
      es: [impuesto predial, impuesto a los predios urbanos]
      vi: [thuế sử dụng đất phi nông nghiệp, thuế nhà đất]
